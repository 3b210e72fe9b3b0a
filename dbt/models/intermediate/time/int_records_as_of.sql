{{ config(materialized='by_term') }}

with days as (
    select term, max(greatest(registered_on, withdrawn_on)) as day from {{ source('raw', 'registrations') }}
    group by all
    union all
    select term, max(handed_in_on) from {{ ref('stg_submissions') }}
    group by all
    union all
    select calendar.term, greatest(calendar.start_date, calendar.previous_regular_end, results.day)
    from {{ ref('int_calendar') }} as calendar
    left join {{ ref('int_record_days') }} as results using (term_index)
)

select calendar.term_index, least(run.as_of, max(days.day)) as as_of
from days
inner join {{ ref('int_calendar') }} as calendar using (term)
cross join {{ ref('int_as_of') }} as run
group by calendar.term_index, run.as_of
