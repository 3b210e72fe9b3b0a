{{ config(materialized='view') }}

with weeks as (
    select
        *,
        unnest(range(1, weeks + 1))::integer as week,
        first_day + 7 * week - 1 as week_end
    from {{ ref('int_tracked_registrations') }}
)

select
    registration_key,
    class_key,
    student_term_key,
    term,
    week,
    week_end
from weeks
where coalesce(registered_on <= week_end, true) and coalesce(left_on > week_end, true)
