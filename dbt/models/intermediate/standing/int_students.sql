with enrolled as (
    select
        student_id,
        career,
        min(term_index) as first_index,
        max(term_index) as last_index,
        max(term_index) filter (is_finished) as last_finished_index
    from {{ ref('int_enrolments') }}
    group by all
),

completed as (
    select student_id, career, max(term_index) as term_index from {{ ref('int_completions') }}
    group by all
),

history as (
    select
        min(term_index) filter (grades + term_records > 0) as first_index,
        max(term_index) filter (is_latest) as latest_index
    from {{ ref('int_terms') }}
),

current_statuses as (
    select student_id, status from {{ ref('int_statuses') }}
    where is_current
)

select
    student_id,
    career,
    students.cohort,
    students.program,
    students.adviser,
    enrolled.first_index,
    enrolled.last_index,
    enrolled.last_finished_index,
    -- A cohort that the calendar lacks precedes it. A second career begins within what was loaded.
    students.cohort is not null
    and coalesce(cohorts.term_index < history.first_index, cohorts.term is null)
    and enrolled.first_index = min(enrolled.first_index) over (partition by student_id) as has_partial_history,
    case
        when completed.term_index >= enrolled.last_index then 'completed'
        when current_statuses.status != 'active' then current_statuses.status
        when enrolled.last_index < history.latest_index then 'not_enrolled'
        else 'active'
    end as status
from enrolled
cross join history
left join completed using (student_id, career)
left join {{ source('raw', 'students') }} as students using (student_id)
left join current_statuses using (student_id)
left join {{ ref('int_calendar') }} as cohorts on students.cohort = cohorts.term
