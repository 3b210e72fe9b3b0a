{{ config(materialized='by_term') }}

with sampled as (
    select registration_key from {{ ref('int_tracked_registrations') }}
    semi join {{ ref('int_dropout_training_terms') }} using (term_index)
    order by registration_key
    limit 40000
),

sampled_weeks as materialized (
    select * from {{ ref('int_registration_weeks') }} semi join sampled using (registration_key)
),

-- Early weeks are the hard ones and those in which help still helps, so week w is kept with a chance of 4 / w.
examples as (
    select *, md5_number_lower(registration_key || week::varchar) % 65536 / 65536 * week as draw from sampled_weeks
    order by draw, registration_key, week
    limit 240000
),

running as (
    select tracked.registration_key, tracked.weeks as week
    from {{ ref('int_tracked_registrations') }} as tracked
    cross join {{ ref('int_as_of') }} as run
    where tracked.left_on is null and tracked.end_date >= run.as_of and tracked.first_week <= tracked.weeks
),

chosen as (
    select 'example' as purpose, registration_key, week from examples
    where draw < 4
    union all
    select 'current' as purpose, registration_key, week from running
)

select
    chosen.*,
    registrations.term_index,
    registrations.class_key,
    registrations.student_term_key,
    registrations.first_day + 7 * chosen.week - 1 as week_end,
    classes.study_week,
    classes.is_quiet,
    classes.students
from chosen
inner join {{ ref('int_tracked_registrations') }} as registrations using (registration_key)
inner join {{ ref('int_class_weeks') }} as classes using (class_key, week)
