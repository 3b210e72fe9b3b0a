select
    term,
    active_on,
    event,
    sum(hash(student_id, same_as, count)) as checksum
from {{ ref('int_activity') }}
group by all
