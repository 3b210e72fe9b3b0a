select
    uses_scores,
    round(worst, 6) as worst_grade,
    round(worst + span * pass_merit, 6) as pass_mark,
    round(worst + span, 6) as best_grade
from {{ ref('int_grade_range') }}
