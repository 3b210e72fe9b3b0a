{{ config(materialized='by_term') }}

with handed_in as not materialized (
    select submissions.student_id, terms.term_index, submissions.course_id, submissions.assessment_id
    from {{ same_terms('stg_submissions') }} as submissions
    inner join {{ same_terms('int_terms') }} as terms on submissions.term = terms.term
    inner join {{ same_terms('int_records_as_of') }} as run on terms.term_index = run.term_index
    where submissions.handed_in_on <= least(terms.features_on, run.as_of)
),

-- Work that nobody handed in was not set through the platform, and says nothing about a student.
set_work as (
    select term_index, course_id, count(distinct assessment_id) as pieces from handed_in
    group by all
),

done as (
    select student_id, term_index, course_id, count(*) as pieces from handed_in
    group by all
)

select
    results.student_id,
    results.career,
    results.term_index,
    sum(coalesce(done.pieces, 0)) / sum(set_work.pieces) as homework_share
from {{ same_terms('int_course_results') }} as results
inner join set_work using (term_index, course_id)
left join done using (student_id, term_index, course_id)
group by all
