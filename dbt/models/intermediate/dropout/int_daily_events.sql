{{ config(materialized='by_term', meta={'checksummed': ['int_activity']}) }}

select
    registrations.term_index,
    registrations.registration_key,
    (activity.active_on - registrations.first_day)::integer as day,
    -- A number is stored and grouped several times faster than text.
    hash(activity.event) as event_key,
    sum(activity.count)::float as count
from {{ ref('int_activity') }} as activity
inner join {{ same_terms('int_tracked_registrations') }} as registrations using (student_id, same_as)
where
    coalesce(activity.term, registrations.term) = registrations.term
    and activity.active_on between registrations.start_date - 28 and registrations.watched_through
    and activity.active_on >= (select min(terms.first_day) from {{ same_terms('int_activity_checksums') }} as terms)
group by all
