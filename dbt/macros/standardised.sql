{# A measure of int_weekly_activity (`activity`) in the standard deviations of int_class_activity (`classes`). #}
{% macro standardised(name) -%}
    ((activity.{{ name }} - classes.mean_{{ name }}) / (classes.spread_{{ name }} + 0.05))::float
{%- endmacro %}
