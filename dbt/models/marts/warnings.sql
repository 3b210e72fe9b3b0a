with followed as (
    select warning_id, follow_up, followed_up_on from {{ ref('int_last_warnings') }}
)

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
    model_id,
    follow_up,
    followed_up_on
from {{ ref('int_warnings') }}
left join followed using (warning_id)
order by student_id, kind, first_raised_on, warning_id
