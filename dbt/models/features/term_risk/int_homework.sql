with handed_in as (
    select distinct submissions.student_id, submissions.term, submissions.course_id, submissions.assessment_id
    from {{ source('raw', 'submissions') }} as submissions
    inner join {{ ref('int_terms') }} as terms on submissions.term = terms.term
    where submissions.date <= terms.features_on
),

-- Work that nobody handed in was not set through the platform, and says nothing about a student.
set_work as (
    select term, course_id, count(distinct assessment_id) as pieces from handed_in
    group by all
),

done as (
    select student_id, term, course_id, count(*) as pieces from handed_in
    group by all
)

select
    results.student_id,
    results.career,
    results.term_index,
    sum(coalesce(done.pieces, 0)) / sum(set_work.pieces) as homework_share
from {{ ref('int_course_results') }} as results
inner join {{ ref('int_calendar') }} using (term_index)
inner join set_work using (term, course_id)
left join done using (student_id, term, course_id)
group by all
