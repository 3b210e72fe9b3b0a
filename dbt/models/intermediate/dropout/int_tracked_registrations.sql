{{ config(materialized='by_term') }}

with coverage as (
    select max(active_on) as covered_through from {{ ref('int_activity_days') }}
),

tracked_terms as (
    select terms.term
    from {{ ref('int_terms') }} as terms
    semi join {{ ref('int_activity_days') }} as days
        on terms.term = days.term or days.active_on between terms.start_date and terms.end_date
),

registrations as (
    select
        registrations.*,
        coverage.covered_through,
        coalesce(courses.same_as, registrations.course_id) as same_as,
        -- Five years is past any course, and keeps a mistyped end date from making weeks without end.
        least(coverage.covered_through, registrations.end_date, registrations.start_date + 1820) as last_day
    from {{ ref('int_registrations') }} as registrations
    semi join tracked_terms on registrations.term = tracked_terms.term
    left join {{ ref('int_courses') }} as courses on registrations.course_id = courses.course_id
    cross join coverage
)

select
    md5_number_lower(to_json([student_id, career, term, course_id])) as registration_key,
    hash(student_id, term) as student_term_key,
    student_id,
    career,
    term,
    course_id,
    same_as,
    registered_on,
    start_date,
    end_date,
    least(withdrawn_on, graded_on) as left_on,
    case
        when outcome in ('passed', 'failed', 'withdrawn') then outcome != 'passed'
        when outcome is null and withdrawn_on is not null then true
    end as does_not_pass,
    term_index,
    (last_day - start_date + 1)::integer // 7 as weeks,
    -- A running course's weeks are counted back from the last day covered, so that a midweek run uses every day.
    start_date + if(last_day = covered_through, (last_day - start_date + 1)::integer % 7, 0) as first_day,
    hash(term, course_id, start_date, first_day) as class_key,
    greatest((registered_on - first_day + 7)::integer // 7, 1) as first_week,
    least((left_on - first_day)::integer // 7, weeks) as last_week,
    least(covered_through, end_date + 14) as watched_through
from registrations
where last_day >= start_date + 6
