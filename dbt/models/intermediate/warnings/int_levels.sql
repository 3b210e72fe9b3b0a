{# A level is kept until the risk falls this far below its threshold, so that a warning does not flap. #}
{% set slack = 0.8 %}

with concerns as (
    select *, {{ subject() }} as subject from {{ ref('int_concerns') }}
    -- Predictions stay on record when their model can no longer be trained, but they stop warning.
    where model_id is null or model_id in (
        select models.model_id from {{ ref('models') }} as models
        where models.is_current
    )
),

open_warnings as (
    select * from {{ ref('int_last_warnings') }}
    where status != 'resolved' and not is_closed
),

-- What an adviser has closed stays closed for the term, unless it gets worse.
closed as (
    select subject, term, max({{ severity('level') }}) as severity from {{ ref('int_last_warnings') }}
    where is_closed
    group by all
),

compared as (
    select
        concerns.*,
        open_warnings.warning_id,
        open_warnings.first_raised_on,
        [thresholds.yellow, thresholds.orange, thresholds.red] as limits,
        list_count(list_filter(limits, lambda threshold: concerns.probability >= threshold)) as reached,
        list_count(list_filter(limits, lambda threshold: concerns.probability >= {{ slack }} * threshold)) as near,
        if(
            concerns.probability > thresholds.average_risk,
            greatest(reached, least(near, coalesce({{ severity('open_warnings.level') }}, 0))),
            0
        ) as predicted_severity,
        greatest(predicted_severity, {{ severity('concerns.level') }}) as severity_now,
        students.status = 'active' and concerns.ruled_out_because is null
        and severity_now > coalesce(closed.severity, 0) as may_warn
    from concerns
    left join {{ ref('thresholds') }} as thresholds using (kind, term)
    left join {{ ref('int_students') }} as students using (student_id, career)
    left join closed using (subject, term)
    left join open_warnings using (subject)
)

select
    * exclude (level, limits, reached, near, predicted_severity, severity_now, may_warn),
    if(may_warn, {{ level('severity_now') }}, null) as level,
    limits[nullif(predicted_severity, 0)] as threshold
from compared
