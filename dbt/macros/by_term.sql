{#
A table with a partition per term. A term is built again only when its fingerprint has changed. dbt's own
incremental models would miss corrections, unloaded files and erased students. The model filters its inputs with
stale_terms(), which names the table of fingerprints, so that the other terms cost nothing.
#}
{% materialization by_term, adapter='duckdb' %}
    {% set relation, state = this.incorporate(type='table'), signature_state() %}
    {% if state.is_current %}
        {% do finish() %}
        {{ return({'relations': [relation]}) }}
    {% endif %}
    {% set built = this.incorporate(path={'identifier': this.identifier ~ '__terms'}, type='table') %}
    {% set parents = model.refs | map(attribute='name') %}
    {% set fingerprints = parents | select('in', ['int_weekly_fingerprints', 'int_row_fingerprints']) %}
    {% set wanted = 'select term_index, fingerprint from ' ~ ref(fingerprints | first) %}
    {% set statements %}
        {% if not state.was_built %} create or replace table {{ built }} as {{ wanted }} limit 0; {% endif %}
        create or replace temp table stale_terms as select term_index from ({{ wanted }} except select * from {{ built }});
        {% if not state.was_built %}
            {{ replacement('table') }};
        {% else %}
            delete from {{ relation }}
            where term_index in (select term_index from (select * from {{ built }} except {{ wanted }}));
            insert into {{ relation }} ({{ sql }});
        {% endif %}
        create or replace table {{ built }} as {{ wanted }}
    {% endset %}
    {% do finish(statements, state.inputs) %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}
