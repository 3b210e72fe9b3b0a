with unit as (
    select not settings.marks_are_points and 2 * count(attempts.score) >= count(attempts.grade_value) as uses_scores
    from {{ ref('stg_settings') }} as settings
    left join {{ ref('int_attempts') }} as attempts on true
    group by settings.marks_are_points
),

grades as (
    select outcome, points, score from {{ ref('int_grade_scale') }}
    union
    select outcome, points, score from {{ ref('int_attempts') }}
),

numbers as (
    select grades.outcome, if(unit.uses_scores, grades.score, grades.points)::double as number
    from grades cross join unit
    where grades.outcome in ('passed', 'failed')
),

ends as (
    select
        unit.uses_scores,
        if(unit.uses_scores, settings.direction, 1) as direction,
        least(if(unit.uses_scores, settings.minimum, null), min(numbers.number)) as lowest,
        greatest(if(unit.uses_scores, settings.maximum, null), max(numbers.number)) as highest,
        coalesce(
            if(unit.uses_scores, settings.pass_mark, null), min(numbers.number) filter (numbers.outcome = 'passed')
        ) as pass_mark
    from {{ ref('stg_settings') }} as settings
    cross join unit
    left join numbers on true
    group by unit.uses_scores, settings.direction, settings.minimum, settings.maximum, settings.pass_mark
)

select
    uses_scores,
    if(direction > 0, lowest, highest) as worst,
    direction * nullif(highest - lowest, 0) as span,
    (pass_mark - worst) / span as pass_merit
from ends
