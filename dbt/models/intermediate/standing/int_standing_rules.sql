{% set limits = ['minimum_gpa', 'minimum_average', 'minimum_pace', 'first_year_credits'] %}

with careers as (
    select distinct career from {{ ref('int_grade_totals') }}
    union
    select distinct career from {{ ref('int_term_record_versions') }}
),

applicable as (
    select
        rules.* exclude (career),
        careers.career,
        calendar.term_index,
        -- Each limit comes from the most specific rule that sets it.
        (not rules.is_default, rules.career is not null, coalesce(began.term_index, 0), rules.rule_number) as precedence
    from {{ ref('stg_standing_rules') }} as rules
    left join {{ ref('int_calendar') }} as began on rules.from_term = began.term
    inner join careers on coalesce(rules.career, careers.career) = careers.career
    inner join {{ ref('int_calendar') }} as calendar on coalesce(began.term_index, 0) <= calendar.term_index
)

select
    career,
    term_index,
    {% for limit in limits %}
        nullif(arg_max({{ limit }}, precedence), 0) as {{ limit }},
    {% endfor %}
    coalesce(arg_max(pace_rounding, precedence), 'nearest') as pace_rounding,
    arg_max(failed_credit_limits, precedence) as failed_credit_limits
from applicable
group by all
