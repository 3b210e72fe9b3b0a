with concerns as (
    select
        running.*,
        kinds.kind,
        if(risk.is_informed, risk.probability, null) as probability,
        if(risk.is_informed, risk.model_id, null) as model_id
    from {{ ref('dropout_reasons') }} as running
    cross join (values ('does_not_pass'), ('goes_silent')) as kinds (kind)
    left join {{ ref('dropout_risk') }} as risk
        on
            running.student_id = risk.student_id
            and running.career = risk.career
            and running.term = risk.term
            and running.course_id = risk.course_id
            and running.week = risk.week
            and kinds.kind = risk.target
)

select
    concerns.kind,
    concerns.student_id,
    concerns.career,
    concerns.term,
    concerns.course_id,
    concerns.probability,
    concerns.model_id,
    concerns.reasons,
    -- Until there is a model, a long silence in a class that is mostly active warns by itself.
    case
        when concerns.kind != 'does_not_pass' or concerns.probability is not null then null
        when concerns.days_inactive >= settings.inactive_days and concerns.share_active_since >= 0.5 then 'yellow'
    end as level,
    case
        when concerns.days_registered < 6 then 'only just registered'
        when concerns.reasons is null then 'in step with the class'
        when concerns.kind = 'does_not_pass' then null
        when not concerns.was_active then 'has gone silent'
        when concerns.days_left < 14 and not concerns.has_work_due then 'course is ending'
    end as ruled_out_because
from concerns
cross join {{ ref('stg_settings') }} as settings
