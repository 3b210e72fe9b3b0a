{{ config(materialized='by_term') }}

with recorded as (
    select student_id, career, term_index, program from {{ ref('int_term_totals') }}
    where not is_as_then and program is not null
),

placed as (
    select
        registered.* exclude (program),
        terms.term,
        terms.is_regular,
        terms.regular_index,
        terms.gives_examples or terms.has_matrices or registered.awaits_grade as is_described,
        coalesce(registered.program, recorded.program, students.program, '') as program,
        min(registered.term_index) over career as first_index,
        -- Terms between entry and the first grade on file count too, in a student's first career.
        if(
            first_index = min(registered.term_index) over (partition by student_id),
            greatest(min(terms.regular_index) over career - cohorts.regular_index, 0),
            0
        ) as terms_before
    from {{ ref('int_registered_terms') }} as registered
    asof left join recorded using (student_id, career, term_index)
    inner join {{ ref('int_forecast_terms') }} as terms using (term_index)
    left join {{ source('raw', 'students') }} as students using (student_id)
    left join {{ ref('int_calendar') }} as cohorts on students.cohort = cohorts.term
    window career as (partition by student_id, registered.career)
)

select
    student_id,
    career,
    term,
    term_index,
    program,
    credits,
    is_described,
    -- Numbered in order of time, so that a new term leaves the numbers of earlier ones as they are.
    (dense_rank() over (order by first_index, student_id, career))::integer as student,
    (row_number() over (order by term_index, student_id, career))::integer as transcript,
    greatest(terms_before + count(*) filter (is_regular) over to_date, 1)::integer as study_term,
    greatest(regular_index - lag(regular_index) over to_date - 1, 0) as terms_away,
    (sum(withdrawals) over to_date - withdrawals) / nullif(sum(courses) over to_date - courses, 0) as withdrawn_share
from placed
window to_date as (partition by student_id, career order by term_index)
