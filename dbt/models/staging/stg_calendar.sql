select
    term,
    start_date,
    end_date,
    coalesce(kind, 'regular') = 'regular' as is_regular,
    grades_final_on,
    coalesce(train, true) as is_trainable
from {{ source('raw', 'calendar') }}
