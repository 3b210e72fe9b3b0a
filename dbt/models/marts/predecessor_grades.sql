{{ config(materialized='view') }}

select
    cells.student_id,
    cells.career,
    terms.term,
    cells.course_id,
    cells.predecessor_id,
    taken.term as predecessor_term,
    cells.grade,
    round(scale.worst + scale.span * cells.merit, 3) as grade_value
from {{ ref('int_predecessor_grades') }} as cells
inner join {{ ref('int_calendar') }} as terms on cells.term_index = terms.term_index
left join {{ ref('int_calendar') }} as taken on cells.taken_index = taken.term_index
cross join {{ ref('int_grade_range') }} as scale
