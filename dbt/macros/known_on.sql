{# When a grade, term record or completion became known. A change is never known before what it changes. #}
{% macro known_on(row, ended_on) -%}
    coalesce({{ row }}.recorded_on, greatest({{ row }}.changed_on, {{ ended_on }}))
{%- endmacro %}
