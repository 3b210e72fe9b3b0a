{{ config(materialized='by_term') }}

with active_weeks as (
    select
        registration_key,
        greatest(day // 7 + 1, 1) as week,
        count(*) filter (where day >= 0) as active_days
    from {{ ref('int_daily_counts') }}
    where channel = 'activity' and {{ stale_terms() }}
    group by all
),

first_weeks as (
    select
        registration_key,
        min(week) as first_week
    from active_weeks
    group by all
),

class_weeks as (
    select
        weeks.term,
        weeks.class_key,
        weeks.week,
        weeks.week_end,
        count(*) as students,
        avg(coalesce(first_weeks.first_week <= weeks.week, false)::integer) as users_share,
        avg(coalesce(active_weeks.active_days > 0, false)::integer) as active_share,
        coalesce(sum(active_weeks.active_days), 0) as student_days
    from {{ ref('int_registration_weeks') }} as weeks
    left join active_weeks using (registration_key, week)
    left join first_weeks using (registration_key)
    where {{ stale_terms() }}
    group by all
),

pulses as (
    select
        *,
        -- A handful of students can fall silent together by chance, so their weeks are judged by the whole campus.
        sum(student_days) over (partition by term, week_end) as campus_days
    from class_weeks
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
    term,
    class_key,
    week,
    students,
    active_share,
    is_quiet,
    sum((not is_quiet)::integer) over (partition by class_key order by week)::integer as study_week
from judged
