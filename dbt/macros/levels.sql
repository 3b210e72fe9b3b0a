{# Warning levels as numbers that can be compared, from 1 for yellow to 3 for red, and back. #}
{% macro severity(level) -%}
    list_position(['yellow', 'orange', 'red'], {{ level }})
{%- endmacro %}

{% macro level(severity) -%}
    (['yellow', 'orange', 'red'])[{{ severity }}]
{%- endmacro %}
