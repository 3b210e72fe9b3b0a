{{ config(materialized='view') }}

with retakes as (
    select
        tracked.registration_key,
        count(*)::integer as earlier_attempts
    from {{ ref('int_tracked_registrations') }} as tracked
    inner join {{ ref('int_registrations') }} as earlier using (student_id, course_id)
    where earlier.term_index < tracked.term_index and earlier.registered_on <= tracked.start_date
    group by all
),

interim_grades as (
    select
        tracked.registration_key,
        interim.known_on,
        avg(coalesce(scale.score, scale.points, try_cast(interim.grade as double))) as grade_value
    from {{ ref('int_interim_grade_versions') }} as interim
    inner join {{ ref('int_tracked_registrations') }} as tracked using (student_id, term, course_id)
    left join {{ ref('int_grade_scale') }} as scale on interim.grade = scale.grade
    where interim.dropped_on is null
    group by all
),

-- An as-of join sorts all that it is given, so the features come in after it.
grades as (
    select
        weeks.purpose,
        weeks.registration_key,
        weeks.week,
        interim_grades.grade_value::float as interim_grade,
        coalesce(retakes.earlier_attempts, 0) as earlier_attempts,
        coalesce(results.courses_passed, 0) as courses_passed,
        coalesce(results.courses_failed, 0) as courses_failed,
        coalesce(results.courses_withdrawn, 0) as courses_withdrawn,
        results.mean_grade::float as mean_grade,
        least(weeks.week_end - results.last_withdrawn_on, 730)::integer as days_since_withdrawal
    from {{ ref('int_dropout_rows') }} as weeks
    inner join {{ ref('int_tracked_registrations') }} as tracked using (registration_key)
    left join retakes using (registration_key)
    asof left join {{ ref('int_results_to_date') }} as results
        on tracked.student_id = results.student_id and weeks.week_end >= results.known_on
    asof left join interim_grades
        on weeks.registration_key = interim_grades.registration_key and weeks.week_end >= interim_grades.known_on
)

select
    purpose,
    registrations.student_id,
    registrations.career,
    registrations.course_id,
    terms.regular_index,
    if(terms.is_finished, registrations.does_not_pass, null) as does_not_pass,
    registration_key,
    weekly.class_key,
    terms.term,
    weekly.* exclude (purpose, registration_key, class_key, term_index),
    month(registrations.start_date) >= 7 as starts_in_autumn,
    (registrations.end_date - weekly.week_end)::integer as days_left,
    (registrations.start_date - registrations.registered_on)::integer as days_registered_before_start,
    (weekly.week_end - registrations.registered_on)::integer as days_registered,
    grades.* exclude (purpose, registration_key, week)
from {{ ref('weekly_features') }} as weekly
inner join grades using (purpose, registration_key, week)
inner join {{ ref('int_tracked_registrations') }} as registrations using (registration_key)
inner join {{ ref('int_terms') }} as terms on registrations.term = terms.term
