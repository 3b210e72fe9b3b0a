{# The measures of activity that are also given in the class's standard deviations. #}
{% macro against_class() -%}
    {{ return([
        'active_days_7', 'active_days', 'active_days_before_start', 'events_7', 'events_28', 'events', 'presence_10',
        'presence_30', 'effort_7', 'effort_21', 'visit_depth', 'visit_breadth', 'days_inactive', 'usual_gap'
    ]) }}
{%- endmacro %}
