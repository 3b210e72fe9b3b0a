select
    student_id,
    term,
    course_id,
    date as active_on,
    event,
    coalesce(count, 1) as count
from {{ source('raw', 'activity') }}
