with latest as (
    {{ latest_batch('dropout_risk', 'student_id, career, term, course_id, week') }}
)

select
    * exclude (run_id, task, saved_on),
    saved_on as predicted_on
from latest
order by term, week, student_id, career, course_id, target
