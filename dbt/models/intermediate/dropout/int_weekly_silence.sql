{{ config(materialized='by_term') }}

with registered as not materialized (
    select * from {{ ref('int_registration_weeks') }}
    where {{ stale_terms() }}
),

active_weeks as (
    select distinct
        registration_key,
        channel,
        floor(day / 7)::integer + 1 as week
    from {{ ref('int_daily_counts') }}
    where channel in ('activity', 'work') and {{ stale_terms() }}
),

-- An active week is in the last 14 days of itself and the week after, and in the next 14 of the two before.
fortnights as (
    select
        active_weeks.registration_key,
        active_weeks.week + shifts.shift as week,
        bool_or(active_weeks.channel = 'activity' and shifts.shift >= 0) as was_active,
        bool_or(active_weeks.channel = 'activity' and shifts.shift < 0) as stays_active,
        bool_or(active_weeks.channel = 'work' and shifts.shift < 0) as hands_in
    from active_weeks
    cross join (values (-2), (-1), (0), (1)) as shifts (shift)
    group by all
),

class_weeks as (
    select
        class_key,
        week,
        bool_or(is_quiet) over (partition by class_key order by week rows between current row and 2 following)
            as is_interrupted
    from {{ ref('int_class_weeks') }}
),

last_weeks as (
    select distinct
        registrations.class_key,
        fortnights.week
    from fortnights
    inner join {{ ref('int_tracked_registrations') }} as registrations using (registration_key)
    inner join {{ ref('int_class_assessments') }} as assessments using (class_key)
    where
        fortnights.hands_in
        and registrations.end_date <= registrations.first_day + 7 * fortnights.week + 6
        and coalesce(
            assessments.due_date >= registrations.first_day + 7 * fortnights.week,
            assessments.first_handed_in_on <= registrations.watched_through
        )
)

select
    weeks.term,
    weeks.registration_key,
    weeks.week,
    coalesce(fortnights.was_active, false) as was_active,
    case
        when not coalesce(fortnights.was_active, false) then null
        when weeks.week_end + 14 > registrations.watched_through then null
        when last_weeks.week is not null then not fortnights.hands_in
        -- Silence during a holiday or a gap in the export is nobody's dropout, and must not be learnt as one.
        when not class_weeks.is_interrupted then not fortnights.stays_active
    end as goes_silent
from registered as weeks
inner join {{ ref('int_tracked_registrations') }} as registrations using (registration_key, class_key)
inner join class_weeks using (class_key, week)
left join fortnights using (registration_key, week)
left join last_weeks using (class_key, week)
