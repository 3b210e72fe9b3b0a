select
    statuses.student_id,
    statuses.status,
    statuses.from_date,
    -- A status without an end lasts until the student's next one.
    least(statuses.to_date, lead(statuses.from_date) over in_order - 1) as to_date,
    run.as_of <= least(statuses.to_date, lead(statuses.from_date) over in_order - 1, run.as_of) as is_current
from {{ source('raw', 'statuses') }} as statuses
cross join {{ ref('int_as_of') }} as run
where statuses.from_date <= run.as_of
window in_order as (partition by statuses.student_id order by statuses.from_date)
