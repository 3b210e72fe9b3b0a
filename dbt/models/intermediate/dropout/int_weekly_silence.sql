{{ config(materialized='by_term') }}

{# Whether either of two weeks, counted from this one, is in a list. #}
{% set either = "coalesce(list_contains({0}, week + {1}) or list_contains({0}, week + {2}), false)" %}

with visits as (
    select registration_key, list(floor(day / 7)::integer + 1) as active_weeks
    from {{ same_terms('int_daily_activity') }}
    group by all
),

work as (
    select registration_key, list(floor(day / 7)::integer + 1) as work_weeks
    from {{ same_terms('int_daily_work') }}
    group by all
),

registrations as (
    select
        *,
        (end_date - first_day)::integer as end_day,
        (watched_through - first_day)::integer as last_watched_day
    from {{ same_terms('int_tracked_registrations') }}
    left join work using (registration_key)
),

weeks as (
    select
        *,
        unnest(range(first_week, last_week + 1))::integer as week,
        {{ either.format('active_weeks', -1, 0) }} as was_active,
        {{ either.format('active_weeks', 1, 2) }} as stays_active,
        {{ either.format('work_weeks', 1, 2) }} as hands_in
    from registrations
    left join visits using (registration_key)
),

endings as (
    select *, unnest(range(end_day // 7, list_max(work_weeks))) as week from registrations
),

-- Under a week of the course is left, and work is still due that somebody goes on to hand in.
last_weeks as (
    select distinct endings.class_key, endings.week
    from endings
    inner join {{ same_terms('int_class_assessments') }} as assessments using (class_key)
    where
        {{ either.format('work_weeks', 1, 2) }}
        and coalesce(assessments.due_day >= 7 * endings.week, assessments.first_hand_in_day <= endings.last_watched_day)
),

class_weeks as (
    select
        class_key,
        week,
        bool_or(is_quiet) over (partition by class_key order by week rows between current row and 2 following)
            as is_interrupted,
        last_weeks.week is not null as is_last
    from {{ same_terms('int_class_weeks') }}
    left join last_weeks using (class_key, week)
)

select
    weeks.term_index,
    weeks.registration_key,
    weeks.week,
    weeks.was_active,
    case
        when not weeks.was_active or 7 * weeks.week + 13 > weeks.last_watched_day then null
        when class_weeks.is_last then not weeks.hands_in
        -- Silence during a holiday or a gap in the export is nobody's dropout, and must not be learnt as one.
        when not class_weeks.is_interrupted then not weeks.stays_active
    end as goes_silent
from weeks
inner join class_weeks using (class_key, week)
