with latest as (
    {{ latest_batch('term_risk', 'term') }}
)

select * exclude (run_id, task, saved_on), saved_on as predicted_on from latest
order by term, student_id, career, target
