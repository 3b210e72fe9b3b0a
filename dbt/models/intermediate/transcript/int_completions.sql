with completions as (
    {{ with_term_and_career('raw.completions') }}
),

dated as (
    select *, {{ known_on('completions', 'term_end_date') }} as known_on from completions
)

select dated.student_id, dated.career, dated.term, dated.term_index, min(dated.known_on) as known_on
from dated
cross join {{ ref('int_as_of') }} as run
where dated.known_on <= run.as_of and run.as_of < coalesce(dated.dropped_on, 'infinity')
group by all
