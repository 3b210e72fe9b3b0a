{{ config(materialized='by_term') }}

{% set against_class = [
    'active_days_7', 'active_days', 'active_days_before_start', 'events_7', 'events_28', 'events', 'presence_10',
    'presence_30', 'effort_7', 'effort_21', 'visit_depth', 'visit_breadth', 'days_inactive', 'usual_gap'
] %}

with registered as not materialized (
    select * from {{ ref('int_registration_weeks') }}
    where {{ stale_terms() }}
),

weeks as (
    select
        weeks.*,
        classes.study_week,
        classes.is_quiet,
        activity.* exclude (activity.term, activity.registration_key, activity.study_week)
    from registered as weeks
    inner join {{ ref('int_class_weeks') }} as classes using (class_key, week)
    -- In a quiet week, activity stands as it did in the class's last ordinary one. Before the first, there is none.
    left join {{ ref('int_weekly_activity') }} as activity
        on weeks.registration_key = activity.registration_key and nullif(classes.study_week, 0) = activity.study_week
),

classes as (
    select
        class_key,
        week,
        {% for name in against_class %}
            avg({{ name }}) as mean_{{ name }},
            stddev_pop({{ name }}) as spread_{{ name }},
        {% endfor %}
        count(*) as students
    from weeks
    group by all
),

compared as (
    select
        weeks.*,
        {% for name in against_class %}
            ((weeks.{{ name }} - classes.mean_{{ name }}) / (classes.spread_{{ name }} + 0.05))::float
                as {{ name }}_against_class,
        {% endfor %}
        classes.mean_active_days_7::float as class_active_days_7,
        classes.mean_presence_30::float as class_presence_30
    from weeks
    inner join classes using (class_key, week)
),

students as (
    select
        student_term_key,
        week_end,
        count(*)::integer as courses,
        count(presence_10) as online,
        sum(presence_10_against_class) as presence
    from compared
    group by all
)

select
    compared.* exclude (student_term_key),
    students.courses,
    ((students.presence - compared.presence_10_against_class) / nullif(students.online - 1, 0))::float
        as presence_in_other_courses,
    work.* exclude (work.term, work.registration_key, work.week),
    silence.was_active,
    silence.goes_silent
from compared
inner join students using (student_term_key, week_end)
inner join {{ ref('int_weekly_silence') }} as silence using (registration_key, week)
left join {{ ref('int_weekly_work') }} as work using (registration_key, week)
