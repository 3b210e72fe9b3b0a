with first_terms as (
    select max(start_date) as start_date from {{ ref('int_calendar') }}
    where previous_regular_end is null
),

latest as (
    select max(days.day) as day from {{ ref('int_record_days') }} as days cross join {{ ref('int_as_of') }} as run
    where days.day <= run.as_of
)

-- Until the first terms start, their undated registrations bear the as-of day itself.
select if(run.as_of < first_terms.start_date, run.as_of, latest.day) as as_of
from {{ ref('int_as_of') }} as run
cross join first_terms
cross join latest
