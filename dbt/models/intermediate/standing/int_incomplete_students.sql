with delivered as (
    select student_id, term, max(delivery) as delivery from {{ ref('stg_grades') }}
    semi join {{ source('raw', 'rejected_rows') }} using (student_id)
    group by all
    union all
    select student_id, term, max(delivery) from {{ source('raw', 'term_records') }}
    semi join {{ source('raw', 'rejected_rows') }} using (student_id)
    group by all
)

select rejected.student_id, min(coalesce(calendar.term_index, 1)) as from_index
from {{ source('raw', 'rejected_rows') }} as rejected
left join {{ ref('int_calendar') }} as calendar on rejected.term = calendar.term
where
    rejected.kind in ('grades', 'term_records')
    and rejected.student_id is not null
    -- A later delivery for that student and term is taken as the correction.
    and not exists (
        select 1 from delivered
        where
            delivered.student_id = rejected.student_id
            and delivered.term = rejected.term
            and delivered.delivery > rejected.delivery
    )
group by all
