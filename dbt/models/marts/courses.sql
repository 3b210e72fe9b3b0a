with known as (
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
left join {{ ref('int_course_outcomes') }} as results using (course_id)
order by course_id
