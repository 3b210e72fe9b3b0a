with latest as (
    {{ latest_batch('segment_memberships', 'term') }}
)

select student_id, career, term, segment, membership from latest
where not is_backfilled
order by term, student_id, career, segment
