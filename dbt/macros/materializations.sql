{#
The working database is a cache that nobody else reads, so a model can simply replace itself. dbt's own
materializations build beside the old relation and swap, which takes several times as long on a small university.
#}
{% materialization table, adapter='duckdb' %}
    {% set state = signature_state() %}
    {% set draft = this.incorporate(path={'identifier': this.identifier ~ '__draft'}) %}
    {% if not state.was_built %}
        {% do finish(replacement('table'), state.inputs) %}
    {% elif state.is_current %}
        {% do finish() %}
    {% else %}
        {% do adapter.add_query('create or replace table ' ~ draft ~ ' as (\n' ~ sql ~ '\n)', auto_begin=false) %}
        {% if agree(this, draft, 'count(*)') and agree(this, draft, 'sum(hash(model))') %}
            {% do finish('drop table ' ~ draft, state.inputs, "'" ~ state.content ~ "'") %}
        {% else %}
            {% do finish('drop table ' ~ this ~ '; alter table ' ~ draft ~ ' rename to ' ~ this.name, state.inputs) %}
        {% endif %}
    {% endif %}
    {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmaterialization %}

{% materialization view, adapter='duckdb' %}
    {% set state = signature_state() %}
    {% if state.is_current %}
        {% do finish() %}
    {% elif parents() | length == 1 and read_by_term() %}
        {% do finish(replacement('view') ~ '; ' ~ store_term_signatures(term_signatures(parents()[0])), state.inputs) %}
    {% else %}
        {% do finish(replacement('view'), state.inputs) %}
    {% endif %}
    {{ return({'relations': [this.incorporate(type='view')]}) }}
{% endmaterialization %}

{% macro replacement(kind) %}
    {% set existing = adapter.get_relation(this.database, this.schema, this.identifier) %}
    {% if existing is not none and existing.type != kind %}
        {% do adapter.drop_relation(existing) %}
    {% endif %}
    {{ return('create or replace ' ~ kind ~ ' ' ~ this ~ ' as (\n' ~ sql ~ '\n)') }}
{% endmacro %}
