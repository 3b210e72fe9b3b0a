with latest as (
    {{ latest_batch('thresholds', 'kind, term') }}
)

select kind, term, yellow, orange, red, average_risk, students, basis, saved_on as fixed_on from latest
order by kind, term
