with placed as materialized (
    select
        takings.transcript,
        takings.student_id,
        career,
        program,
        term_index,
        takings.course_id,
        same_as,
        takings.awaits_grade,
        places.study_term
    from {{ ref('int_takings') }} as takings
    inner join {{ ref('int_course_places') }} as places using (term_index, career, program, same_as)
),

latest_tries as (
    select transcript, same_as as other_id, grade, merit, failed, term_index as taken_index
    from {{ ref('int_known_grades') }}
    semi join placed using (transcript)
    qualify row_number() over (partition by transcript, same_as order by try desc, merit asc, grade asc) = 1
)

select placed.* exclude (study_term), other_id as predecessor_id, latest_tries.* exclude (transcript, other_id)
from placed
inner join {{ ref('int_related_courses') }} as related using (term_index, career, program, study_term)
left join latest_tries using (transcript, other_id)
where related.is_predecessor
