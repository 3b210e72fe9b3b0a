with latest as (
    select max(day) as known_on from {{ ref('int_record_days') }}
    where has_results
    union all
    select max(known_on) from {{ ref('int_interim_grade_versions') }}
    where grade is not null
    union all
    select max(date) from {{ source('raw', 'activity') }}
    union all
    select max(date) from {{ source('raw', 'submissions') }}
)

select
    coalesce(
        run.given_as_of,
        greatest(run.earliest_as_of, (select max(latest.known_on) from latest)),
        (select min(calendar.start_date) from {{ ref('int_calendar') }} as calendar)
    ) as as_of
from {{ ref('stg_run') }} as run
