select
    dimensions.student_id,
    dimensions.career,
    calendar.term,
    dimensions.dimension,
    dimensions.credits,
    round(dimensions.term_score, 4) as term_score,
    round(dimensions.cumulative_score, 4) as cumulative_score
from {{ ref('int_dimensions') }} as dimensions
inner join {{ ref('int_calendar') }} as calendar on dimensions.term_index = calendar.term_index
