with versions as (
    select distinct known_on, dropped_on, outcome is not null or is_void as is_result from {{ ref('int_sittings') }}
    union
    select distinct known_on, dropped_on, true from {{ ref('int_term_record_versions') }}
),

days as (
    select known_on as day, is_result from versions
    union all
    select dropped_on, true from versions
    union all
    select unnest([registered_on, withdrawn_on]), false from {{ source('raw', 'registrations') }}
    union all
    select unnest([start_date, end_date, grades_final_on]), false from {{ ref('int_calendar') }}
)

select day, bool_or(is_result) as has_results from days
where day is not null
group by all
