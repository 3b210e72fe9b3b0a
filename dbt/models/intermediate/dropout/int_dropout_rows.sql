{% set draw = 'md5_number_lower(registration_key || week::varchar) % 65536 / 65536 * week' %}

with registrations as not materialized (
    select
        tracked.registration_key,
        tracked.term,
        tracked.weeks,
        tracked.left_on is null and tracked.end_date >= run.as_of as is_running
    from {{ ref('int_tracked_registrations') }} as tracked
    cross join {{ ref('int_as_of') }} as run
),

sampled as (
    select registration_key from registrations
    where term in (select terms.term from {{ ref('int_dropout_training_terms') }} as terms)
    order by registration_key
    limit 40000
),

-- Early weeks are the hard ones and those in which help still helps, so week w is kept with a chance of 4 / w.
examples as (
    select
        registration_key,
        week
    from {{ ref('int_registration_weeks') }}
    where {{ draw }} < 4 and registration_key in (select sampled.registration_key from sampled)
    order by {{ draw }}, registration_key, week
    limit 240000
),

chosen as (
    select
        'example' as purpose,
        *
    from examples
    union all
    select
        'current' as purpose,
        registration_key,
        weeks as week
    from registrations
    where is_running
)

-- These two features are kept here so that weekly_events, which is read in batches, need not join a second large table.
select
    chosen.*,
    weekly.study_week,
    weekly.events
from chosen
inner join {{ ref('weekly_features') }} as weekly using (registration_key, week)
