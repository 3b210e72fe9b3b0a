with latest as (
    {{ latest_batch('input_drift', 'term') }}
)

select term, input, shift, usual_shift, has_drifted from latest
order by term, input
