with results as (
    select
        student_id,
        least(withdrawn_on, graded_on) as known_on,
        if(withdrawn_on is not null, 'withdrawn', outcome) as outcome,
        null::double as grade_value
    from {{ ref('int_registrations') }}
    where withdrawn_on is not null or outcome is not null
    union all
    select
        student_id,
        known_on,
        null as outcome,
        grade_value
    from {{ ref('int_attempts') }}
    where outcome in ('passed', 'failed')
),

days as (
    select
        student_id,
        known_on,
        count(*) filter (outcome = 'passed') as passed,
        count(*) filter (outcome = 'failed') as failed,
        count(*) filter (outcome = 'withdrawn') as withdrawn,
        sum(grade_value) as grade_sum,
        count(grade_value) as grades
    from results
    where student_id in (select tracked.student_id from {{ ref('int_tracked_registrations') }} as tracked)
    group by all
)

select
    student_id,
    known_on,
    (sum(passed) over to_date)::integer as courses_passed,
    (sum(failed) over to_date)::integer as courses_failed,
    (sum(withdrawn) over to_date)::integer as courses_withdrawn,
    sum(grade_sum) over to_date / nullif(sum(grades) over to_date, 0) as mean_grade,
    max(known_on) filter (withdrawn > 0) over to_date as last_withdrawn_on
from days
window to_date as (partition by student_id order by known_on)
