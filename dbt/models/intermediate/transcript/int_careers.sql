with named as (
    select student_id, term, career from {{ ref('stg_grades') }}
    union all
    select student_id, term, career from {{ source('raw', 'term_records') }}
    union all
    select student_id, term, career from {{ source('raw', 'registrations') }}
),

by_term as (
    select named.student_id, calendar.term_index, min(named.career) as career
    from named
    inner join {{ ref('int_calendar') }} as calendar on named.term = calendar.term
    where named.career is not null
    group by all
),

changes as (
    select * from by_term
    qualify career is distinct from lag(career) over (partition by student_id order by term_index)
)

select
    student_id,
    career,
    if(row_number() over in_order = 1, 1, term_index) as from_index,
    lead(term_index, 1, 2147483647) over in_order - 1 as through_index
from changes
window in_order as (partition by student_id order by term_index)
