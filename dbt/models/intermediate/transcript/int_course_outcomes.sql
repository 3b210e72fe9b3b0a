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
