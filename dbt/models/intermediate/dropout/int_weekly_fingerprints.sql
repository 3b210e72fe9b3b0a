with terms as (
    select
        term,
        term_index,
        min(start_date) - 28 as first_day,
        max(watched_through) as last_day,
        sum(hash(registration_key, same_as, registered_on, start_date, end_date, left_on, first_day, watched_through))
            as checksum
    from {{ ref('int_tracked_registrations') }}
    group by all
),

checksums as (
    select
        term,
        checksum
    from terms
    union all
    select
        terms.term,
        hash(days.active_on, days.event, days.checksum) as checksum
    from terms
    inner join {{ ref('int_activity_days') }} as days
        on coalesce(days.term, terms.term) = terms.term and days.active_on between terms.first_day and terms.last_day
    union all
    select
        term,
        hash(course_id, assessment_id, due_date, weight) as checksum
    from {{ ref('stg_assessments') }}
    union all
    select
        terms.term,
        hash(work.student_id, work.course_id, work.assessment_id, work.handed_in_on, work.score, work.scored_on)
            as checksum
    from terms
    inner join {{ ref('stg_submissions') }} as work on terms.term = work.term and terms.last_day >= work.handed_in_on
)

select
    terms.term_index,
    sum(checksums.checksum)::varchar as fingerprint
from checksums
inner join terms using (term)
group by all
