select
    student_id,
    status,
    from_date,
    -- A status without an end lasts until the student's next one.
    least(to_date, lead(from_date) over (partition by student_id order by from_date) - 1) as to_date
from {{ source('raw', 'statuses') }}
where from_date <= (select run.as_of from {{ ref('int_as_of') }} as run)
