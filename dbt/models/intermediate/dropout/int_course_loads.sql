{{ config(materialized='by_term') }}

-- Each of the student's courses whose week ends on the same day, this one among them.
with courses as (
    select
        term_index,
        chosen.purpose,
        chosen.registration_key as own_key,
        chosen.week as own_week,
        courses.registration_key,
        (chosen.week_end - courses.first_day + 1)::integer as days
    from {{ same_terms('int_dropout_rows') }} as chosen
    inner join {{ same_terms('int_tracked_registrations') }} as courses using (term_index, student_term_key)
    where days % 7 = 0 and days // 7 between courses.first_week and courses.last_week
)

select
    courses.term_index,
    courses.purpose,
    courses.own_key as registration_key,
    courses.own_week as week,
    count(*)::integer as courses,
    count(activity.presence_10) as online,
    sum({{ standardised('presence_10') }}) as presence
from courses
left join {{ same_terms('int_weekly_activity') }} as activity
    on
        courses.term_index = activity.term_index
        and courses.registration_key = activity.registration_key
        and courses.days // 7 = activity.week
left join {{ same_terms('int_class_activity') }} as classes
    on activity.class_key = classes.class_key and activity.week = classes.week
group by all
