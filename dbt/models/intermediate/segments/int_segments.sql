with latest as (
    {{ latest_batch('segment_memberships', 'term') }}
)

select
    student_id,
    career,
    term,
    is_backfilled,
    arg_max(segment, (membership, -segment)) as segment,
    max(membership) as membership,
    count(*) as segment_count
from latest
group by all
