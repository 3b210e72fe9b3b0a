select
    warning_id,
    student_id,
    career,
    term,
    course_id,
    kind,
    level,
    probability,
    threshold,
    reasons,
    status,
    first_raised_on,
    resolved_because,
    model_id
from {{ ref('int_warnings') }}
order by student_id, kind, first_raised_on, warning_id
