{% set load = ['next_credits', 'next_fail_rate', 'next_hardest_fail_rate'] %}
{% set peers = 'placed.term_index, placed.career, placed.is_continuing' %}

with dimensions as (
    select
        student_id,
        career,
        term_index,
        {% for dimension in dimensions() %}
            max(term_score) filter (dimension = '{{ dimension }}') as {{ dimension }}_score,
            max(cumulative_score) filter (dimension = '{{ dimension }}') as {{ dimension }}_score_to_date,
        {% endfor %}
        sum(term_score * credits) / nullif(sum(credits) filter (term_score is not null), 0) as class_score
    from {{ ref('int_dimensions') }}
    group by all
),

paths as (
    select * from {{ ref('int_paths') }}
    left join dimensions using (student_id, career, term_index)
    left join {{ ref('int_homework') }} using (student_id, career, term_index)
),

first_degrees as (
    select student_id, career, min(term_index) as term_index, min(known_on) as known_on
    from {{ ref('int_completions') }}
    group by all
),

-- A returning student is described by the last term they attended.
students as (
    select
        students.student_id,
        students.career,
        students.term,
        students.term_index,
        students.is_latest,
        students.is_continuing,
        students.features_on,
        students.regular_index,
        students.regular_index - paths.regular_index as terms_away,
        paths.* exclude (student_id, career, term_index, regular_index)
    from {{ ref('int_term_risk_students') }} as students
    asof left join paths using (student_id, career, term_index)
),

placed as (
    select
        students.* replace (coalesce(students.program, loads.program, entry.program) as program),
        terms.end_date,
        month(terms.start_date) as season,
        students.regular_index - coalesce(cohorts.regular_index, first_terms.regular_index) as terms_since_entry,
        month(coalesce(cohorts.start_date, first_terms.start_date)) as entry_season,
        coalesce(
            first_degrees.term_index < students.term_index and first_degrees.known_on <= students.features_on, false
        )::integer as has_degree,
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
    inner join {{ ref('int_terms') }} as terms using (term_index)
    left join {{ ref('int_coming_loads') }} as loads using (student_id, career, term_index)
    left join {{ ref('int_students') }} as entry using (student_id, career)
    left join first_degrees using (student_id, career)
    left join {{ ref('int_calendar') }} as cohorts on entry.cohort = cohorts.term
    left join {{ ref('int_calendar') }} as first_terms on entry.first_index = first_terms.term_index
    window by_term as (partition by students.term_index, students.is_continuing)
)

select
    placed.* exclude (features_on, regular_index),
    programs.program_poor_rate,
    programs.program_leaving_rate,
    programs.degree_credits - placed.cumulative_credits as credits_to_degree,
    programs.degree_terms - placed.terms_enrolled as terms_to_degree,
    credits_to_degree / nullif(placed.mean_credits, 0) as terms_needed,
    -- Programme codes, CIP's among them, tend to name their field first.
    left(placed.program, 2) as program_family,
    placed.credits_attempted - avg(placed.credits_attempted) over (partition by {{ peers }}, placed.program)
        as credits_over_program,
    placed.cumulative_credits
    - median(placed.cumulative_credits) over (partition by {{ peers }}, placed.terms_since_entry)
        as credits_over_cohort,
    count(*) over (partition by {{ peers }}, placed.program, least(placed.terms_enrolled // 3, 2))
    / count(*) over (partition by {{ peers }}, placed.program) as program_stage_share
from placed
left join {{ ref('int_program_history') }} as programs using (term_index, career, program)
