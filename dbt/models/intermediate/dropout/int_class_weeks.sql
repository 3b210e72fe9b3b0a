{{ config(materialized='by_term') }}

with days as not materialized (
    select registration_key, day, greatest(day // 7 + 1, 1) as week from {{ same_terms('int_daily_activity') }}
),

first_visits as (
    select registration_key, min(week) as first_visit_week from days
    group by all
),

visits as (
    select registrations.class_key, days.week, count(*) as student_days
    from days
    inner join {{ same_terms('int_tracked_registrations') }} as registrations using (registration_key)
    where days.day >= 0 and days.week between registrations.first_week and registrations.last_week
    group by all
),

class_weeks as (
    select
        weeks.term_index,
        weeks.class_key,
        weeks.week,
        weeks.week_end,
        count(*) as students,
        avg(coalesce(first_visits.first_visit_week <= weeks.week, false)::integer) as users_share
    from {{ same_terms('int_registration_weeks') }} as weeks
    left join first_visits using (registration_key)
    group by all
),

pulses as (
    select
        class_weeks.*,
        coalesce(visits.student_days, 0) as student_days,
        -- A handful of students can fall silent together by chance, so their weeks are judged by the whole campus.
        coalesce(sum(visits.student_days) over (partition by class_weeks.term_index, class_weeks.week_end), 0)::bigint
            as campus_days
    from class_weeks
    left join visits using (class_key, week)
),

judged as (
    select
        *,
        users_share < 0.25 or if(
            students >= 5,
            student_days <= coalesce(median(student_days) over weeks_before, 0) / 3,
            campus_days <= coalesce(median(campus_days) over weeks_before, 0) / 3
        ) as is_quiet
    from pulses
    window weeks_before as (partition by class_key order by week rows between 7 preceding and 1 preceding)
)

select
    term_index,
    class_key,
    week,
    week_end,
    students,
    is_quiet,
    sum((not is_quiet)::integer) over (partition by class_key order by week)::integer as study_week
from judged
