{% set averages = ['term_average', 'cumulative_average'] %}
{% set gpas = ['term_gpa', 'cumulative_gpa'] %}

select
    figures.student_id,
    figures.career,
    figures.term,
    figures.program,
    figures.credits_attempted::double as credits_attempted,
    figures.credits_earned::double as credits_earned,
    {% for gpa in gpas %}
        coalesce(
            figures.official_{{ gpa }}, {{ rounded('figures.' ~ gpa, 'settings.decimals', 'settings.rounding') }}
        ) as {{ gpa }},
    {% endfor %}
    {% for average in averages %}
        {{ rounded('figures.' ~ average, 'settings.decimals', 'settings.rounding') }} as {{ average }},
    {% endfor %}
    figures.cumulative_credits::double as cumulative_credits,
    figures.failed_credits::double as failed_credits,
    round(figures.pace, 6) as pace,
    coalesce(figures.official_standing, standing.own_standing) as standing,
    not figures.is_finished as is_provisional,
    figures.is_official,
    figures.is_estimated,
    figures.has_partial_history,
    coalesce(figures.term_index >= incomplete.from_index, false) as is_incomplete
from {{ ref('int_standing_figures') }} as figures
cross join {{ ref('stg_settings') }} as settings
inner join {{ ref('int_standing') }} as standing using (student_id, career, term_index)
left join {{ ref('int_incomplete_students') }} as incomplete using (student_id)
order by figures.student_id, figures.career, figures.term_index
