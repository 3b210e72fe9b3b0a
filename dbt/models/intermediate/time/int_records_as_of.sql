with first_terms as (
    select max(start_date) as start_date from {{ ref('int_calendar') }}
    where previous_regular_end is null
)

select
    -- Until the first terms start, their undated registrations bear the as-of day itself.
    if(
        run.as_of < first_terms.start_date,
        run.as_of,
        (select max(days.day) from {{ ref('int_record_days') }} as days where days.day <= run.as_of)
    ) as as_of
from {{ ref('int_as_of') }} as run
cross join first_terms
