{# A grade from 0, the scale's worst, to 1, its best. As a decimal, its sums do not depend on the order of rows. #}
{% macro merit(row, range) -%}
    ((if({{ range }}.uses_scores, {{ row }}.score, {{ row }}.points) - {{ range }}.worst) / {{ range }}.span)::decimal(9, 6)
{%- endmacro %}
