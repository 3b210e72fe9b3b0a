select
    term,
    term_index,
    start_date,
    end_date,
    if(is_regular, 'regular', 'short') as kind,
    is_finished,
    is_latest
from {{ ref('int_terms') }}
order by term_index
