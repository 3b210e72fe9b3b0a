{# No aggregate is published for fewer students than this, since it would come close to naming them. #}
{% macro smallest_group() -%}
    10
{%- endmacro %}
