select
    *,
    (row_number() over by_date)::integer as term_index,
    -- A short term has the number of the regular term before it.
    (count(*) filter (is_regular) over by_date)::integer as regular_index,
    max(end_date) filter (is_regular) over earlier as previous_regular_end,
    min(start_date) filter (is_regular) over later as next_regular_start
from {{ ref('stg_calendar') }}
window
    by_date as (order by start_date, end_date, term),
    earlier as (order by start_date, end_date, term rows between unbounded preceding and 1 preceding),
    later as (order by start_date, end_date, term rows between 1 following and unbounded following)
