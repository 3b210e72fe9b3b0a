-- What is forecast is the result at the first sitting, as last corrected. A make-up does not undo a failure.
with sittings as (
    select
        history.student_id,
        history.career,
        history.term_index,
        history.course_id,
        arg_max(
            { 'merit': {{ merit('history', 'scale') }}, 'failed': history.outcome = 'failed' },
            (history.sitting = 'regular', history.valid_from, history.credits, history.section)
        ) as result,
        min(history.valid_from) - date '1970-01-01' as known
    from {{ ref('int_grade_history') }} as history
    cross join {{ ref('int_grade_range') }} as scale
    where history.outcome in ('passed', 'failed')
    group by all
),

takings as (
    select
        study_terms.student,
        study_terms.transcript,
        study_terms.program,
        study_terms.study_term,
        study_terms.credits as load,
        registrations.student_id,
        registrations.career,
        registrations.term_index,
        registrations.course_id,
        coalesce(courses.same_as, registrations.course_id) as same_as,
        registrations.instructor,
        registrations.graded_on,
        sittings.known::integer as known,
        coalesce(registrations.outcome, 'pending') = 'pending' as awaits_grade,
        registrations.withdrawn_on is not null as is_withdrawn,
        if(registrations.outcome in ('passed', 'failed'), sittings.result['merit'], null) as merit,
        if(registrations.outcome in ('passed', 'failed'), sittings.result['failed'], null) as failed
    from {{ ref('int_registrations') }} as registrations
    inner join {{ ref('int_study_terms') }} as study_terms using (student_id, career, term_index)
    left join sittings using (student_id, career, term_index, course_id)
    left join {{ ref('int_courses') }} as courses using (course_id)
    where registrations.outcome is distinct from 'transfer'
),

classes as (
    select same_as, term_index, avg(load) as load from takings
    group by all
)

-- Beside classmates, a load means the same in every year, also where old exports list only some of the courses.
select takings.* exclude (load), (takings.load / nullif(classes.load, 0))::decimal(12, 4) as relative_load
from takings
inner join classes using (same_as, term_index)
