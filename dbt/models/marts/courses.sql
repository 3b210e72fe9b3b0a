with results as (
    select
        course_id,
        count(*) as attempts,
        count(distinct student_id) >= {{ smallest_group() }} as is_large_enough,
        median(credits)::double as credits,
        avg((outcome = 'failed')::integer) as fail_rate,
        avg((outcome = 'withdrawn')::integer) as withdrawal_rate
    from {{ ref('int_attempts') }}
    where outcome in ('passed', 'failed', 'withdrawn')
    group by all
),

known as (
    select course_id from {{ ref('int_registrations') }}
    union
    select course_id from {{ ref('stg_courses') }}
)

select
    course_id,
    courses.title,
    coalesce(courses.credits, results.credits) as credits,
    courses.category,
    if(results.is_large_enough, results.attempts, null) as attempts,
    if(results.is_large_enough, round(results.fail_rate, 4), null) as fail_rate,
    if(results.is_large_enough, round(results.withdrawal_rate, 4), null) as withdrawal_rate
from known
left join {{ ref('int_courses') }} as courses using (course_id)
left join results using (course_id)
order by course_id
