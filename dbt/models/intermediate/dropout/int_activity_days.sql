select
    term,
    active_on,
    sum(hash(student_id, same_as, event, count)) as checksum
from {{ ref('int_activity') }}
group by all
