{{ config(materialized='by_term') }}

-- What is forecast is the result at the first sitting, as last corrected. A make-up does not undo a failure.
with versions as (
    select
        history.*,
        {{ merit('history', 'scale') }} as merit,
        history.outcome = 'failed' as failed,
        (history.valid_from - date '1970-01-01')::integer as known,
        -- One number compares several times faster than a row. Of two sections, the worse counts.
        1e6 * (history.sitting = 'regular')::integer + known + failed::integer / 2 - coalesce(merit, 0)::double / 4
            as precedence
    from {{ same_terms('int_grade_history') }} as history
    cross join {{ ref('int_grade_range') }} as scale
    where history.outcome in ('passed', 'failed')
),

sittings as (
    select
        student_id,
        career,
        term_index,
        course_id,
        arg_max_null(merit, precedence) as merit,
        arg_max(failed, precedence) as failed,
        min(known) as known
    from versions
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
        courses.same_as,
        registrations.instructor,
        registrations.graded_on,
        sittings.known,
        coalesce(registrations.outcome, 'pending') = 'pending' as awaits_grade,
        if(registrations.outcome in ('passed', 'failed'), sittings.merit, null) as merit,
        if(registrations.outcome in ('passed', 'failed'), sittings.failed, null) as failed
    from {{ same_terms('int_registrations') }} as registrations
    inner join {{ same_terms('int_study_terms') }} as study_terms using (student_id, career, term_index)
    left join sittings using (student_id, career, term_index, course_id)
    inner join {{ same_terms('int_offerings') }} as courses using (term_index, course_id)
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
