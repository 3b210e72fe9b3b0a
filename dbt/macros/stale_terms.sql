{# The condition by which a by_term model reads only the terms that it is building. The ref tells dbt of the order. #}
{% macro stale_terms() -%}
    {%- do ref('int_weekly_fingerprints') -%}
    term in (select stale_terms.term from stale_terms)
{%- endmacro %}
