with by_term as (
    select
        student_id,
        career,
        term_index,
    {% for name in dimensions() %}
        sum(if(dimension = '{{ name }}', credits, 0)) as {{ name }}_credits,
        sum(if(dimension = '{{ name }}' and standard_score is not null, credits, 0)) as {{ name }}_scored,
        sum(if(dimension = '{{ name }}', credits * standard_score, 0)) as {{ name }}_total{{ ',' if not loop.last }}
    {% endfor %}
    from {{ ref('int_standard_scores') }}
    group by all
)

select
    student_id,
    career,
    term_index,
{% for name in dimensions() %}
    {{ name }}_credits::double as {{ name }}_credits,
    {{ name }}_total / nullif({{ name }}_scored, 0) as {{ name }}_score,
    sum({{ name }}_total) over to_date / nullif(sum({{ name }}_scored) over to_date, 0)
        as {{ name }}_score_to_date{{ ',' if not loop.last }}
{% endfor %}
from by_term
window to_date as (partition by student_id, career order by term_index)
