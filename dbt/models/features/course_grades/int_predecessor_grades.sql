with latest_tries as (
    select
        transcript,
        same_as as predecessor_id,
        arg_max({ 'grade': grade, 'merit': merit, 'failed': failed, 'term_index': term_index }, (try, merit, grade))
            as result
    from {{ ref('int_known_grades') }}
    group by all
),

cells as (
    select
        takings.transcript,
        takings.student_id,
        career,
        program,
        term_index,
        takings.course_id,
        same_as,
        takings.awaits_grade,
        related.other_id as predecessor_id
    from {{ ref('int_takings') }} as takings
    inner join {{ ref('int_course_places') }} as places using (term_index, career, program, same_as)
    inner join {{ ref('int_related_courses') }} as related using (term_index, career, program)
    where related.is_predecessor and places.study_term = related.study_term
)

select
    cells.*,
    latest_tries.result['grade'] as grade,
    latest_tries.result['merit'] as merit,
    latest_tries.result['failed'] as failed,
    latest_tries.result['term_index'] as taken_index
from cells
left join latest_tries using (transcript, predecessor_id)
