with held_out as (
    {{ latest_batch('held_out', 'model_id') }}
)

select
    held_out.model_id,
    models.target,
    held_out.student_id,
    held_out.happened,
    held_out.probability::decimal(7, 6) as probability,
    cume_dist() over by_risk > 1 - settings.warned_share as is_warned,
    least(floor(10 * percent_rank() over by_risk), 9)::integer + 1 as tenth
from held_out
inner join {{ ref('models') }} as models on held_out.model_id = models.model_id
cross join {{ ref('stg_settings') }} as settings
where models.is_current and models.beats_base_rate
window by_risk as (partition by held_out.model_id order by held_out.probability)
