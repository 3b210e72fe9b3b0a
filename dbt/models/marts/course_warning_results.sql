{% set registration = 'student_id, career, term, course_id' %}

with warned as (
    select {{ registration }}, kind, min(changed_on) as warned_on from {{ ref('warning_history') }}
    where status != 'resolved'
    group by all
),

first_sittings as (
    select takings.student_id, takings.career, terms.term, takings.course_id, takings.failed
    from {{ ref('int_takings') }} as takings inner join {{ ref('int_terms') }} as terms using (term_index)
    where terms.is_finished and terms.term in (select forecasts.term from {{ ref('grade_forecasts') }} as forecasts)
),

weeks as (
    select risk.*, tracked.registration_key, if(terms.is_finished, tracked.does_not_pass, null) as does_not_pass
    from {{ ref('dropout_risk') }} as risk
    inner join {{ ref('int_tracked_registrations') }} as tracked using ({{ registration }})
    inner join {{ ref('int_terms') }} as terms using (term)
),

outcomes as (
    select {{ registration }}, 'course_grade' as kind, null::date as predicted_on, failed as happened
    from first_sittings semi join {{ ref('grade_forecasts') }} using ({{ registration }})
    union all
    select distinct {{ registration }}, target as kind, null as predicted_on, does_not_pass as happened from weeks
    where target = 'does_not_pass'
    union all
    select student_id, career, weeks.term, course_id, target as kind, predicted_on, silence.goes_silent as happened
    from weeks inner join {{ ref('int_weekly_silence') }} as silence using (registration_key, week)
    where target = 'goes_silent'
),

-- Silence is predicted anew each week, so its warning is judged by the week in which it was raised.
judged as (
    select
        outcomes.*,
        coalesce(warned.warned_on = coalesce(outcomes.predicted_on, warned.warned_on), false) as was_warned
    from outcomes left join warned using ({{ registration }}, kind)
    where outcomes.happened is not null
)

select
    term,
    kind,
    count(*) as outcomes,
    round(avg(happened::integer), 4) as actual_rate,
    count(*) filter (was_warned) as warned,
    count(*) filter (was_warned and happened) as found
from judged
group by all
having count(distinct student_id) filter (was_warned) >= {{ smallest_group() }}
order by all
