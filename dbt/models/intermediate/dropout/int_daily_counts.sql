{{ config(materialized='by_term') }}

with registrations as (
    select * from {{ ref('int_tracked_registrations') }}
    where {{ stale_terms() }}
),

events as (
    select
        registrations.term,
        registrations.registration_key,
        (activity.active_on - registrations.first_day)::integer as day,
        activity.event,
        sum(activity.count)::float as count
    from {{ ref('int_activity') }} as activity
    inner join registrations using (student_id, same_as)
    where
        coalesce(activity.term, registrations.term) = registrations.term
        and activity.active_on between registrations.start_date - 28 and registrations.watched_through
    group by all
)

select
    term,
    registration_key,
    day,
    'event ' || event as channel,
    count,
    1 as event_types
from events
where event is not null
union all
select
    term,
    registration_key,
    day,
    'activity' as channel,
    sum(count)::float as count,
    count(*)::integer as event_types
from events
group by all
union all
select
    registrations.term,
    registrations.registration_key,
    (submissions.handed_in_on - registrations.first_day)::integer as day,
    'work' as channel,
    count(*)::float as count,
    0 as event_types
from {{ ref('stg_submissions') }} as submissions
inner join registrations using (student_id, term, course_id)
where submissions.handed_in_on between registrations.start_date - 28 and registrations.watched_through
group by all
