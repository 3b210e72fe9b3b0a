with latest as (
    {{ latest_batch('grade_forecasts', 'student_id, career, term, course_id') }}
)

select * exclude (run_id, task, saved_on), saved_on as predicted_on from latest
semi join {{ ref('int_registrations') }} using (student_id, career, term, course_id)
order by term, student_id, career, course_id
