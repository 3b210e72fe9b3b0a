{#
The working database is a cache that nobody else reads, so a model can simply replace itself. dbt's own
materializations build beside the old relation and swap, which takes several times as long on a small university.
#}
{% materialization table, adapter='duckdb' %}
    {{ return(replace_relation('table')) }}
{% endmaterialization %}

{% materialization view, adapter='duckdb' %}
    {{ return(replace_relation('view')) }}
{% endmaterialization %}

{% macro replace_relation(kind) %}
    {% set existing = adapter.get_relation(this.database, this.schema, this.identifier) %}
    {% if existing is not none and existing.type != kind %}
        {% do adapter.drop_relation(existing) %}
    {% endif %}
    {% set response, _ = adapter.execute('create or replace ' ~ kind ~ ' ' ~ this ~ ' as (\n' ~ sql ~ '\n)') %}
    {% do store_result('main', response=response) %}
    {{ return({'relations': [this.incorporate(type=kind)]}) }}
{% endmacro %}
