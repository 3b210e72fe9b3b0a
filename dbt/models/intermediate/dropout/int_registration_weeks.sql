{{ config(materialized='view') }}

select
    term_index,
    registration_key,
    class_key,
    student_term_key,
    unnest(range(first_week, last_week + 1))::integer as week,
    first_day + 7 * week - 1 as week_end
from {{ same_terms('int_tracked_registrations') }}
