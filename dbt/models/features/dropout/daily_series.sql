{{ config(materialized='view') }}

with chosen as (
    select distinct
        purpose,
        registration_key
    from {{ ref('int_dropout_rows') }}
),

-- A student's other courses are those on the books by this one's first prediction, so none is seen in hindsight.
pairs as (
    select
        chosen.purpose,
        own.registration_key,
        own.class_key,
        own.term_index,
        sibling.registration_key as sibling_key,
        (sibling.first_day - own.first_day)::integer as shift,
        own.registration_key = sibling.registration_key as is_own,
        count(*) over (partition by chosen.purpose, own.registration_key) - 1 as other_courses
    from chosen
    inner join {{ ref('int_tracked_registrations') }} as own using (registration_key)
    inner join {{ ref('int_tracked_registrations') }} as sibling using (student_term_key)
    where
        greatest(sibling.registered_on, sibling.start_date) <= greatest(own.registered_on, own.start_date + 6)
),

channels as (
    select event_key as channel_key, channel from {{ ref('int_event_types') }}
    union all
    values (0, 'activity'), (1, 'work')
),

counts as (
    select term_index, registration_key, day, event_key as channel_key, count from {{ ref('int_daily_events') }}
    where event_key != hash(null::varchar)
    union all
    select term_index, registration_key, day, 0::ubigint, count from {{ ref('int_daily_activity') }}
    union all
    select term_index, registration_key, day, 1::ubigint, count from {{ ref('int_daily_work') }}
),

days as (
    select
        pairs.purpose,
        pairs.registration_key,
        pairs.class_key,
        pairs.other_courses,
        counts.day + pairs.shift as day,
        counts.channel_key,
        max(if(pairs.is_own, counts.count, 0)) as count,
        sum(if(pairs.is_own, 0, counts.count)) as other_sum,
        max(if(pairs.is_own, 0, counts.count)) as other_max,
        min(if(pairs.is_own, null, counts.count)) as other_min,
        count(if(pairs.is_own, null, 1)) as other_rows
    from pairs
    inner join counts on pairs.term_index = counts.term_index and pairs.sibling_key = counts.registration_key
    where counts.day + pairs.shift >= -7
    group by all
)

select
    days.purpose,
    days.registration_key,
    days.day - 7 * coalesce(weeks.week - weeks.study_week, 0) as day,
    channels.channel,
    days.count,
    (days.other_sum / greatest(days.other_courses, 1))::float as other_mean,
    days.other_max,
    -- A course without a row had a count of zero.
    if(days.other_rows = days.other_courses, coalesce(days.other_min, 0), 0) as other_min
from days
inner join channels using (channel_key)
left join {{ ref('int_class_weeks') }} as weeks on days.class_key = weeks.class_key and (days.day + 7) // 7 = weeks.week
-- Quiet weeks are cut out.
where days.day < 0 or not weeks.is_quiet
