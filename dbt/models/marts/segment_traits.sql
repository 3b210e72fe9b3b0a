with latest as (
    {{ latest_batch('segment_profiles', 'term') }}
),

traits as (
    select term, segment, unnest(traits::json[]) as trait, generate_subscripts(traits::json[], 1) as place
    from latest
)

select
    term,
    segment,
    place,
    trait ->> 'column' as input,
    trait ->> 'level' as category,
    round((trait ->> 'value')::double, 6) as in_segment,
    round((trait ->> 'overall')::double, 6) as overall,
    round((trait ->> 'difference')::double, 6) as difference
from traits
inner join {{ ref('segment_profiles') }} as profiles using (term, segment)
where profiles.students >= {{ smallest_group() }}
order by term, segment, place
