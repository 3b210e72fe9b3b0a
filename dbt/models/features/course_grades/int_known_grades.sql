with described as (
    select study_terms.*, terms.transcripts_on
    from {{ ref('int_study_terms') }} as study_terms
    inner join {{ ref('int_forecast_terms') }} as terms on study_terms.term_index = terms.term_index
    where study_terms.is_described
),

results as (
    select
        takings.student,
        takings.term_index,
        takings.same_as,
        takings.relative_load,
        classes.subject,
        history.grade,
        history.valid_from,
        history.valid_to,
        history.is_retake,
        history.outcome = 'failed' as failed,
        {{ merit('history', 'scale') }} as merit,
        {{ merit('history', 'scale') }} - classes.class_merit as deviation
    from {{ ref('int_grade_history') }} as history
    semi join described using (student_id, career)
    inner join {{ ref('int_takings') }} as takings using (student_id, career, term_index, course_id)
    inner join {{ ref('int_classes') }} as classes
        on takings.same_as = classes.same_as and takings.term_index = classes.term_index
    cross join {{ ref('int_grade_range') }} as scale
    where history.outcome in ('passed', 'failed')
)

select
    described.transcript,
    results.* exclude (student, valid_from, valid_to, is_retake),
    2 * results.term_index + results.is_retake::integer as try
from described
inner join results on described.student = results.student and described.term_index > results.term_index
where
    described.transcripts_on >= results.valid_from
    and coalesce(described.transcripts_on < results.valid_to, true)
