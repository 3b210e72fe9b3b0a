{{ config(materialized='by_term') }}

{% set week = 'term_index, registration_key, week' %}

with chosen as (
    select * from {{ same_terms('int_dropout_rows') }}
),

-- These two are cut down before they are joined, or DuckDB may try to hold every week of them in memory.
activity as materialized (
    select * from {{ same_terms('int_weekly_activity') }} semi join chosen using ({{ week }})
),

silence as materialized (
    select * from {{ same_terms('int_weekly_silence') }} semi join chosen using ({{ week }})
)

select
    chosen.* exclude (student_term_key, students),
    activity.* exclude ({{ week }}, class_key),
    {% for name in against_class() %}
        {{ standardised(name) }} as {{ name }}_against_class,
    {% endfor %}
    classes.mean_active_days_7::float as class_active_days_7,
    classes.mean_presence_30::float as class_presence_30,
    loads.courses,
    ((loads.presence - presence_10_against_class) / nullif(loads.online - 1, 0))::float as presence_in_other_courses,
    work.* exclude ({{ week }}, purpose),
    silence.was_active,
    silence.goes_silent
from chosen
inner join silence using ({{ week }})
inner join {{ same_terms('int_course_loads') }} as loads using ({{ week }}, purpose)
left join activity using ({{ week }}, class_key)
left join {{ same_terms('int_class_activity') }} as classes using (term_index, class_key, week)
left join {{ same_terms('int_weekly_work') }} as work using ({{ week }}, purpose)
