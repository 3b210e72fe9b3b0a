with running as (
    select tracked.* from {{ ref('int_tracked_registrations') }} as tracked cross join {{ ref('int_as_of') }} as run
    where tracked.left_on is null and tracked.end_date >= run.as_of
),

counted as (
    select registration_key, day // 7 + 1 as week, count(*) as active_days from {{ ref('int_daily_activity') }}
    where day >= 0 and registration_key in (select running.registration_key from running)
    group by all
),

weeks as (
    select
        running.student_id,
        running.career,
        running.term,
        running.course_id,
        weeks.week,
        weeks.week_end,
        weeks.class_key,
        coalesce(counted.active_days, 0)::integer as active_days
    from running
    inner join {{ ref('int_registration_weeks') }} as weeks using (registration_key)
    left join counted using (registration_key, week)
)

select
    * exclude (class_key),
    if(count(*) over class >= {{ smallest_group() }}, round(avg(active_days) over class, 1), null) as class_active_days
from weeks
window class as (partition by class_key, week)
order by student_id, career, term, course_id, week
