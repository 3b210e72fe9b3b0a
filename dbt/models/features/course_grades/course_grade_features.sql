with takings as (
    select takings.*, classes.* exclude (same_as, term_index), study_terms.terms_away, study_terms.withdrawn_share
    from {{ ref('int_takings') }} as takings
    inner join {{ ref('int_study_terms') }} as study_terms using (transcript)
    inner join {{ ref('int_classes') }} as classes
        on takings.same_as = classes.same_as and takings.term_index = classes.term_index
    where study_terms.is_described
),

earlier_tries as (
    select transcript, same_as, count(*) as tries, arg_max(merit, try - merit / 2) as merit
    from {{ ref('int_known_grades') }}
    semi join takings using (transcript, same_as)
    group by all
),

subjects as (
    select transcript, subject, sum(deviation) as deviations, count(deviation) as grades
    from {{ ref('int_known_grades') }}
    semi join takings using (transcript, subject)
    group by all
)

select
    takings.student_id,
    takings.career,
    terms.term,
    takings.course_id,
    takings.student,
    transcript,
    {{ matrix('takings') }} as matrix,
    subject,
    same_as,
    takings.instructor,
    terms.period,
    coalesce(takings.known, terms.period) as known,
    terms.gives_examples,
    terms.is_open,
    takings.awaits_grade,
    if(terms.gives_examples, takings.merit, null)::float as merit,
    if(terms.gives_examples, takings.failed, null)::float as failed,
    takings.study_term::float as study_term,
    (not terms.is_regular)::float as is_short_term,
    takings.terms_away::float as terms_away,
    takings.withdrawn_share::float as withdrawn_share,
    takings.relative_load::float as relative_load,
    -- A light load often means trouble, and a heavy one says little.
    greatest(1 - takings.relative_load, 0)::float as missing_load,
    (takings.relative_load >= 1)::float as has_full_load,
    coalesce(summaries.grades_known, 0)::float as grades_known,
    (1 / (1 + coalesce(summaries.grades_known, 0)))::float as newness,
    columns(summaries.* exclude (transcript, grades_known))::float,
    coalesce(earlier_tries.tries, 0)::float as earlier_tries,
    (earlier_tries.tries is not null)::float as is_repeat,
    earlier_tries.merit::float as earlier_merit,
    coalesce((subjects.deviations - subjects.grades * summaries.mean_deviation) / (subjects.grades + 2), 0)::float
        as subject_deviation,
    takings.course_grades::float as course_grades,
    takings.course_merit::float as course_merit,
    takings.course_latest_merit::float as course_latest_merit,
    takings.course_fail_rate::float as course_fail_rate,
    columns(interim.* exclude (transcript, course_id, grade))::float
from takings
inner join {{ ref('int_forecast_terms') }} as terms using (term_index)
left join {{ ref('int_transcript_summaries') }} as summaries using (transcript)
left join earlier_tries using (transcript, same_as)
left join subjects using (transcript, subject)
left join {{ ref('int_interim_grades') }} as interim using (transcript, course_id)
