{# The condition by which a by_term model reads only the terms that it is building: those whose fingerprints changed. #}
{% macro stale_terms(fingerprints='int_weekly_fingerprints') -%}
    {%- do ref(fingerprints) -%}
    term_index in (select stale_terms.term_index from stale_terms)
{%- endmacro %}
