{{ config(materialized='by_term') }}

{% set against = '((activity.{0} - classes.mean_{0}) / (classes.spread_{0} + 0.05))::float' %}

-- Each of the student's courses whose week ends on the same day, this one among them.
with courses as (
    select
        chosen.purpose,
        chosen.registration_key as own_key,
        chosen.week as own_week,
        courses.registration_key,
        courses.class_key,
        (chosen.week_end - courses.first_day + 1)::integer // 7 as course_week
    from {{ ref('int_dropout_rows') }} as chosen
    inner join {{ ref('int_tracked_registrations') }} as courses using (term_index, student_term_key)
    where
        (chosen.week_end - courses.first_day + 1) % 7 = 0
        and course_week between courses.first_week and courses.last_week
        and {{ stale_terms('int_row_fingerprints') }}
),

students as (
    select
        courses.purpose,
        courses.own_key as registration_key,
        courses.own_week as week,
        count(*)::integer as courses,
        count(activity.presence_10) as online,
        sum({{ against.format('presence_10') }}) as presence
    from courses
    left join {{ ref('int_weekly_activity') }} as activity
        on courses.registration_key = activity.registration_key and courses.course_week = activity.week
    left join {{ ref('int_class_activity') }} as classes
        on courses.class_key = classes.class_key and courses.course_week = classes.week
    group by all
)

select
    chosen.* exclude (student_term_key, students),
    activity.* exclude (term_index, registration_key, class_key, week),
    {% for name in against_class() %}
        {{ against.format(name) }} as {{ name }}_against_class,
    {% endfor %}
    classes.mean_active_days_7::float as class_active_days_7,
    classes.mean_presence_30::float as class_presence_30,
    students.courses,
    ((students.presence - presence_10_against_class) / nullif(students.online - 1, 0))::float
        as presence_in_other_courses,
    work.* exclude (term_index, purpose, registration_key, week),
    silence.was_active,
    silence.goes_silent
from {{ ref('int_dropout_rows') }} as chosen
inner join {{ ref('int_weekly_silence') }} as silence using (term_index, registration_key, week)
left join {{ ref('int_weekly_activity') }} as activity using (term_index, registration_key, class_key, week)
left join {{ ref('int_class_activity') }} as classes using (term_index, class_key, week)
inner join students using (purpose, registration_key, week)
left join {{ ref('int_weekly_work') }} as work using (term_index, purpose, registration_key, week)
where {{ stale_terms('int_row_fingerprints') }}
