{{ config(materialized='by_term') }}

with versions as (
    select distinct term_index, known_on, dropped_on, outcome is not null or is_void as is_result
    from {{ same_terms('int_sittings') }}
    union
    select distinct term_index, known_on, dropped_on, true from {{ same_terms('int_term_record_versions') }}
),

days as (
    select term_index, known_on as day, is_result from versions
    union all
    select term_index, dropped_on, true from versions
)

select term_index, day, bool_or(is_result) as has_results from days
where day is not null
group by all
