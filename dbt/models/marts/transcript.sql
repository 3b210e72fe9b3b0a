{{ config(materialized='view') }}

select
    student_id,
    career,
    term,
    course_id,
    section,
    sitting,
    grade,
    outcome,
    credits::double as credits,
    points::double as points,
    score::double as score,
    valid_from,
    valid_to,
    valid_to is null as is_current,
    file,
    line
from {{ ref('int_grade_history') }}
where outcome is not null and valid_from is distinct from valid_to
