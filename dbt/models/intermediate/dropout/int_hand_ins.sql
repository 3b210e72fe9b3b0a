{{ config(materialized='by_term') }}

select
    registrations.term_index,
    registrations.registration_key,
    hash(submissions.assessment_id) as assessment_key,
    (submissions.handed_in_on - registrations.first_day)::integer as day,
    (submissions.scored_on - registrations.first_day)::integer as scored_day,
    submissions.score
from {{ same_terms('stg_submissions') }} as submissions
inner join {{ same_terms('int_tracked_registrations') }} as registrations using (student_id, term, course_id)
where submissions.handed_in_on <= registrations.watched_through
