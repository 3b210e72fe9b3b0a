{{ config(materialized='by_term') }}

select
    registrations.term_index,
    registrations.registration_key,
    (activity.active_on - registrations.first_day)::integer as day,
    -- A number is stored and grouped several times faster than text.
    hash(activity.event) as event_key,
    sum(activity.count)::float as count
from {{ ref('int_activity') }} as activity
inner join {{ ref('int_tracked_registrations') }} as registrations using (student_id, same_as)
where
    coalesce(activity.term, registrations.term) = registrations.term
    and activity.active_on between registrations.start_date - 28 and registrations.watched_through
    and {{ stale_terms() }}
group by all
