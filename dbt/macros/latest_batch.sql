{# The rows of a record table that the latest run to save any for their `scope` saved. #}
{% macro latest_batch(table, scope) -%}
    select * from {{ source('record', table) }}
qualify run_id = max(run_id) over (partition by {{ scope }})
{%- endmacro %}
