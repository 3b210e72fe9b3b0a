{{ config(materialized='by_term') }}

with results as (
    select term, min(valid_from) as known_on from {{ same_terms('int_grade_history') }}
    where outcome != 'transfer'
    group by term, student_id, career, course_id
    having bool_or(valid_to is null)
),

term_records as (
    select term, student_id, career, min(known_on) as known_on
    from {{ same_terms('int_term_record_versions') }}
    inner join {{ same_terms('int_records_as_of') }} as run using (term_index)
    where has_result and known_on <= run.as_of
    group by all
),

graded as (
    select term, count(*) as results, quantile_disc(known_on, 0.95) as mostly_known_on from results
    group by all
),

recorded as (
    select term, count(*) as results, quantile_disc(known_on, 0.95) as mostly_known_on from term_records
    group by all
),

registered as (
    select
        registrations.term,
        count(*) as registrations,
        bool_or(registrations.is_listed) as has_registrations,
        avg(
            (registrations.outcome is not null or term_records.term is not null)::integer
        ) filter (registrations.outcome is not null or registrations.withdrawn_on is null) as graded_share
    from {{ same_terms('int_registrations') }} as registrations
    left join term_records using (term, student_id, career)
    group by all
)

select
    calendar.term_index,
    coalesce(graded.results, 0) as grades,
    coalesce(recorded.results, 0) as term_records,
    coalesce(registered.registrations, 0) as registrations,
    coalesce(registered.has_registrations, false) as has_registrations,
    registered.graded_share,
    greatest(calendar.end_date, least(graded.mostly_known_on, recorded.mostly_known_on)) as results_in_on
from {{ same_terms('int_calendar') }} as calendar
left join graded using (term)
left join recorded using (term)
left join registered using (term)
