{{ config(materialized='by_term') }}

select
    term_index,
    class_key,
    week,
{% for name in against_class() %}
    avg({{ name }}) as mean_{{ name }},
    stddev_pop({{ name }}) as spread_{{ name }}{{ ',' if not loop.last }}
{% endfor %}
from {{ same_terms('int_weekly_activity') }}
group by all
