{#
Use in place of ref() or source() where each term's rows come only from that same term of the parent. A by_term model
then reads just the terms that it is building, and a view of this one parent takes over its signatures by term.
#}
{% macro same_terms(name) -%}
    (select * from {{ source(*name.split('.')) if '.' in name else ref(name) }} where true /* same terms: {{ name }} */)
{%- endmacro %}
