with latest as (
    {{ latest_batch('backtests', 'model_id') }}
)

select
    models.task,
    models.target,
    models.population,
    latest.* exclude (run_id, task, saved_on),
    latest.found - max(latest.found) filter (latest.candidate = 'rule') over (
        partition by latest.model_id, latest.term, latest.part
    ) as found_beyond_rule,
    models.is_current
from latest
inner join {{ ref('models') }} as models on latest.model_id = models.model_id
where latest.outcomes >= {{ smallest_group() }}
order by all
