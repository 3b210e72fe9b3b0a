{{ config(materialized='view') }}

select
    counts.term,
    counts.registration_key,
    counts.day,
    -- Quiet weeks are cut out of time. What little was done in one counts towards the week that follows it.
    counts.day - 7 * coalesce(weeks.week - weeks.study_week - weeks.is_quiet::integer, 0) as study_day,
    counts.channel,
    counts.count,
    counts.event_types
from {{ ref('int_daily_counts') }} as counts
inner join {{ ref('int_tracked_registrations') }} as registrations using (registration_key)
left join {{ ref('int_class_weeks') }} as weeks
    on registrations.class_key = weeks.class_key and (counts.day + 7) // 7 = weeks.week
where counts.day < 0 or weeks.week is not null
