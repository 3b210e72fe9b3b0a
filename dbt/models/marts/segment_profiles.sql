with latest as (
    {{ latest_batch('segment_profiles', 'term') }}
),

sizes as (
    select term, segment, count(*) as students, round(avg(membership), 4) as mean_membership
    from {{ ref('int_segments') }}
    group by all
)

select
    latest.term,
    latest.segment,
    latest.segment_name,
    coalesce(sizes.students, 0) as students,
    coalesce(sizes.students, 0) / sum(sizes.students) over (partition by latest.term) as share,
    sizes.mean_membership,
    latest.usual_next_mark,
    latest.caution,
    latest.model_id
from latest
left join sizes using (term, segment)
order by latest.term, latest.segment
