{# The five abilities that grades are grouped by. #}
{% macro dimensions() -%}
    {{ return(['quantitative', 'language', 'major', 'practical', 'general']) }}
{%- endmacro %}
