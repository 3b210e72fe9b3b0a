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

counts as (
    select
        pairs.*,
        counts.day + pairs.shift as day,
        counts.channel,
        counts.count
    from pairs
    inner join {{ ref('int_daily_counts') }} as counts on pairs.sibling_key = counts.registration_key
    where counts.day + pairs.shift >= -7
)

select
    counts.purpose,
    counts.registration_key,
    counts.day - 7 * coalesce(weeks.week - weeks.study_week, 0) as day,
    counts.channel,
    coalesce(sum(counts.count) filter (counts.is_own), 0)::float as count,
    coalesce(sum(counts.count) filter (not counts.is_own) / max(counts.other_courses), 0)::float as other_mean,
    coalesce(max(counts.count) filter (not counts.is_own), 0) as other_max,
    -- A course without a row had a count of zero.
    coalesce(
        min(counts.count) filter (not counts.is_own)
        * (count(*) filter (not counts.is_own) = max(counts.other_courses))::integer,
        0
    ) as other_min
from counts
left join {{ ref('int_class_weeks') }} as weeks
    on counts.class_key = weeks.class_key and (counts.day + 7) // 7 = weeks.week
-- Quiet weeks are cut out.
where counts.day < 0 or not weeks.is_quiet
group by all
