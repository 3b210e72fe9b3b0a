with compared as (
    select
        totals.student_id,
        totals.career,
        totals.term,
        unnest([
            { 'figure': 'term_gpa', 'official': totals.official_term_gpa, 'ours': ours.term_gpa },
            {
                'figure': 'cumulative_gpa',
                'official': totals.official_cumulative_gpa,
                'ours': if(totals.has_all_grades and not totals.has_partial_history, ours.cumulative_gpa, null)
            },
            { 'figure': 'credits_attempted', 'official': totals.credits_attempted, 'ours': ours.credits_attempted },
            { 'figure': 'credits_earned', 'official': totals.credits_earned, 'ours': ours.credits_earned }
        ], recursive := true)
    from {{ ref('int_standing_figures') }} as totals
    inner join {{ ref('int_grade_totals') }} as ours using (is_as_then, student_id, career, term_index)
    where totals.is_official
),

-- An official figure agrees if ours rounds or cuts to it, at two decimals or at as many as it has.
with_precision as (
    select *, if(round(official, 2) = official, 0.01, 0.001) as last_digit from compared
)

select student_id, career, term, figure, printf('%g', official) as official, printf('%g', ours) as ours
from with_precision
where ours - official not between -last_digit / 2 - 1e-9 and last_digit - 1e-9
union all
select student_id, career, figures.term, 'standing', figures.official_standing, standing.own_standing
from {{ ref('int_standing') }} as standing
inner join {{ ref('int_standing_figures') }} as figures using (student_id, career, term_index)
where (standing.official_level = 'none') != (standing.own_standing = 'good')
order by all
