{{ config(materialized='view') }}

{% for name in dimensions() %}
    select
        dimensions.student_id,
        dimensions.career,
        calendar.term,
        '{{ name }}' as dimension,
        dimensions.{{ name }}_credits as credits,
        round(dimensions.{{ name }}_score, 4) as term_score,
        round(dimensions.{{ name }}_score_to_date, 4) as cumulative_score
    from {{ ref('int_dimensions') }} as dimensions
    inner join {{ ref('int_calendar') }} as calendar on dimensions.term_index = calendar.term_index
    {{ 'union all' if not loop.last }}
{% endfor %}
