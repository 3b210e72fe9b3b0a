with latest as (
    select greatest(max(known_on) filter (outcome is not null or is_void), max(dropped_on)) as known_on
    from {{ ref('int_sittings') }}
    union all
    select greatest(max(known_on), max(dropped_on)) from {{ ref('int_term_record_versions') }}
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
        settings.given_as_of,
        greatest(settings.earliest_as_of, (select max(latest.known_on) from latest)),
        (select min(calendar.start_date) from {{ ref('int_calendar') }} as calendar)
    ) as as_of
from {{ ref('stg_settings') }} as settings
