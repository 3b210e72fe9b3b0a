{# A course has a predecessor matrix in each programme that takes it. #}
{% macro matrix(row) -%}
    to_json([{{ row }}.career, {{ row }}.program, {{ row }}.same_as])::varchar
{%- endmacro %}
