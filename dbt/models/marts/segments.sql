select
    segments.student_id,
    segments.career,
    segments.term,
    segments.segment,
    profiles.segment_name,
    segments.membership,
    profiles.model_id
from {{ ref('int_segments') }} as segments
left join {{ ref('segment_profiles') }} as profiles using (term, segment)
where not segments.is_backfilled
order by segments.term, segments.student_id, segments.career
