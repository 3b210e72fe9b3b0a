with best as (
    select
        max(scale.points) as points,
        coalesce(
            any_value(if(settings.direction > 0, settings.maximum, settings.minimum)), max(scale.score)
        ) as score
    from {{ ref('int_grade_scale') }} as scale cross join {{ ref('stg_settings') }} as settings
),

totals as (
    select
        totals.*,
        if(totals.is_official, 0, coalesce(awaited.credits, 0)) as awaited_credits
    from {{ ref('int_term_totals') }} as totals
    left join {{ ref('int_awaited_credits') }} as awaited using (student_id, career, term_index)
    where not totals.is_as_then
),

-- A standing warning is a fact, so each rule is tried as if the grades still awaited were the best possible.
hoped as (
    select
        totals.*,
        totals.cumulative_gpa + coalesce(
            (best.points - totals.cumulative_gpa) * totals.awaited_credits
            / nullif(totals.gpa_credits + totals.awaited_credits, 0), 0
        ) as best_gpa,
        totals.cumulative_average
        + (best.score - totals.cumulative_average) * totals.awaited_credits
        / (totals.scored_credits + totals.awaited_credits) as best_average,
        (totals.earned_to_date + totals.awaited_credits)
        / nullif(totals.attempted_to_date + totals.awaited_credits, 0) as best_pace
    from totals cross join best
)

select
    hoped.* replace (
        coalesce(
            hoped.official_cumulative_gpa, {{ rounded('hoped.best_gpa', 'settings.decimals', 'settings.rounding') }}
        ) as best_gpa,
        {{ rounded('hoped.best_average', 'settings.decimals', 'settings.rounding') }} as best_average
    ),
    terms.is_finished,
    terms.is_regular,
    coalesce(students.has_partial_history, false) as has_partial_history,
    terms.end_date >= entry.start_date + 240 and terms.start_date < entry.start_date + 330 as ends_first_year
from hoped
cross join {{ ref('stg_settings') }} as settings
inner join {{ ref('int_terms') }} as terms on hoped.term_index = terms.term_index
left join {{ ref('int_students') }} as students
    on hoped.student_id = students.student_id and hoped.career = students.career
left join {{ ref('int_calendar') }} as entry on students.first_index = entry.term_index
