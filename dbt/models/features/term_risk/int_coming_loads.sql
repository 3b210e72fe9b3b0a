{{ config(materialized='by_term') }}

with courses as (
    select
        same_as, term_index, sum(failures) over to_date as failures, sum(students) over to_date as students
    from {{ ref('int_course_failures') }}
    window to_date as (partition by same_as order by term_index)
),

overall as (
    select term_index, sum(sum(failures)) over to_date / sum(sum(students)) over to_date as fail_rate
    from {{ ref('int_course_failures') }}
    group by term_index
    window to_date as (order by term_index)
),

registrations as (
    select
        registrations.student_id,
        registrations.career,
        coming.term_index as coming_index,
        terms.term_index,
        courses.same_as,
        registrations.credits::decimal(8, 3) as credits,
        registrations.program,
        registrations.is_dated and registrations.registered_on <= terms.end_date as is_early
    from {{ same_terms('int_registrations') }} as registrations
    inner join {{ ref('int_terms') }} as coming on registrations.term_index = coming.term_index
    inner join {{ ref('int_terms') }} as terms on coming.regular_index - 1 = terms.regular_index
    inner join {{ same_terms('int_offerings') }} as courses
        on registrations.term_index = courses.term_index and registrations.course_id = courses.course_id
    where
        coming.is_regular and terms.is_regular
        and registrations.outcome is distinct from 'transfer'
        and registrations.registered_on <= terms.features_on
        and coalesce(registrations.withdrawn_on >= registrations.start_date, true)
),

-- A new course is expected to be like the rest, until about twenty students have taken it.
fail_rates as (
    select
        wanted.same_as,
        wanted.term_index,
        ((coalesce(courses.failures, 0) + 20 * overall.fail_rate) / (coalesce(courses.students, 0) + 20))::decimal(9, 6)
            as fail_rate
    from (select distinct same_as, term_index from registrations) as wanted
    asof left join courses using (same_as, term_index)
    left join overall on wanted.term_index = overall.term_index
)

select
    registrations.student_id,
    registrations.career,
    registrations.coming_index as term_index,
    registrations.term_index as after_index,
    max(registrations.program) as program,
    sum(registrations.credits)::double as next_credits,
    sum(fail_rates.fail_rate * registrations.credits) / nullif(sum(registrations.credits), 0) as next_fail_rate,
    max(fail_rates.fail_rate)::double as next_hardest_fail_rate,
    bool_or(registrations.is_early) as is_early
from registrations
inner join fail_rates using (same_as, term_index)
group by all
