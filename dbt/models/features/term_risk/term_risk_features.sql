with dimensions as (
    select
        * exclude ({{ dimensions() | join('_credits, ') }}_credits),
        list_sum([
            {% for name in dimensions() %}
                {{ name }}_score * {{ name }}_credits{{ ',' if not loop.last }}
            {% endfor %}
        ]) / list_sum([
            {% for name in dimensions() %}
                if({{ name }}_score is null, null, {{ name }}_credits){{ ',' if not loop.last }}
            {% endfor %}
        ]) as class_score
    from {{ ref('int_dimensions') }}
),

paths as (
    select * exclude (program) rename (term_index as path_index) from {{ ref('int_paths') }}
    left join dimensions using (student_id, career, term_index)
    left join {{ ref('int_homework') }} using (student_id, career, term_index)
),

first_degrees as (
    select student_id, career, min(term_index) as first_index, min(known_on) as known_on
    from {{ ref('int_completions') }}
    group by all
)

select
    student_id,
    career,
    students.term,
    term_index,
    students.is_latest,
    students.is_continuing,
    students.regular_index - paths.regular_index as terms_away,
    peers.program,
    paths.* exclude (student_id, career, path_index, regular_index),
    terms.end_date,
    month(terms.start_date) as season,
    peers.terms_since_entry,
    peers.entry_season,
    coalesce(first_degrees.first_index < term_index and first_degrees.known_on <= students.features_on, false)::integer
        as has_degree,
    peers.has_registered_early,
    peers.next_credits,
    peers.next_fail_rate,
    peers.next_hardest_fail_rate,
    programs.program_poor_rate,
    programs.program_leaving_rate,
    programs.degree_credits - paths.cumulative_credits as credits_to_degree,
    programs.degree_terms - paths.terms_enrolled as terms_to_degree,
    credits_to_degree / nullif(paths.mean_credits, 0) as terms_needed,
    -- Programme codes, CIP's among them, tend to name their field first.
    left(peers.program, 2) as program_family,
    peers.credits_over_program,
    peers.credits_over_cohort,
    peers.program_stage_share
from {{ ref('int_term_risk_students') }} as students
inner join {{ ref('int_peers') }} as peers using (student_id, career, term_index)
inner join {{ ref('int_terms') }} as terms using (term_index)
left join first_degrees using (student_id, career)
left join {{ ref('int_program_history') }} as programs using (term_index, career, program)
left join paths using (student_id, career, path_index)
