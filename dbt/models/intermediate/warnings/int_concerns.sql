{{ config(materialized='view') }}

-- A concern has a `level` if a rule raises it, a `probability` if a model does, or both.
select
    null::varchar as course_id,
    null::varchar as level,
    null::double as probability,
    null::varchar as ruled_out_because
where false
{% for task in ['standing', 'term_risk', 'course_grades', 'dropout'] %}
    union all by name
    select * from {{ ref('concerns_' ~ task) }}
{% endfor %}
