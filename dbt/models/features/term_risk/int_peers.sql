{{ config(materialized='view') }}

{% set load = ['next_credits', 'next_fail_rate', 'next_hardest_fail_rate'] %}
{% set peers = 'term_index, career, is_continuing' %}

-- A returning student is described by the last term they attended.
with students as (
    select
        student_id,
        career,
        students.term_index,
        students.is_continuing,
        students.regular_index,
        paths.term_index as path_index,
        paths.program,
        paths.credits_attempted,
        paths.cumulative_credits,
        paths.terms_enrolled
    from {{ ref('int_term_risk_students') }} as students
    asof left join {{ ref('int_paths') }} as paths using (student_id, career, term_index)
),

loads as (
    select * exclude (term_index) rename (after_index as term_index) from {{ ref('int_coming_loads') }}
),

placed as (
    select
        students.* replace (coalesce(students.program, loads.program, entry.program) as program),
        students.regular_index - coalesce(cohorts.regular_index, first_terms.regular_index) as terms_since_entry,
        month(coalesce(cohorts.start_date, first_terms.start_date)) as entry_season,
        -- Only a dated registration shows who had signed up by the end of the term.
        if(
            bool_or(loads.is_early) over by_term, coalesce(loads.is_early, false)::integer, null
        ) as has_registered_early,
        -- Once most have registered, the rest are taken to carry a usual load if they come.
    {% for column in load %}
        if(
            avg((loads.student_id is not null)::integer) over by_term >= 0.5,
            coalesce(loads.{{ column }}, median(loads.{{ column }}) over by_term),
            null
        ) as {{ column }}{{ ',' if not loop.last }}
    {% endfor %}
    from students
    left join loads using (student_id, career, term_index)
    left join {{ ref('int_students') }} as entry using (student_id, career)
    left join {{ ref('int_calendar') }} as cohorts on entry.cohort = cohorts.term
    left join {{ ref('int_calendar') }} as first_terms on entry.first_index = first_terms.term_index
    window by_term as (partition by students.term_index, students.is_continuing)
)

select
    * exclude (is_continuing, regular_index, credits_attempted, cumulative_credits, terms_enrolled),
    credits_attempted - avg(credits_attempted) over (partition by {{ peers }}, program) as credits_over_program,
    cumulative_credits - median(cumulative_credits) over (partition by {{ peers }}, terms_since_entry)
        as credits_over_cohort,
    count(*) over (partition by {{ peers }}, program, least(terms_enrolled // 3, 2))
    / count(*) over (partition by {{ peers }}, program) as program_stage_share
from placed
