{#
A table with a partition per term. A term is built again only when its row in int_weekly_fingerprints has
changed. dbt's own incremental models would miss corrections, unloaded files and erased students.
The model filters its inputs with stale_terms(), so that the other terms cost nothing.
#}
{% materialization by_term, adapter='duckdb' %}
    {% set relation, state = this.incorporate(type='table'), signature_state() %}
    {% if state.is_current %}
        {% do finish() %}
        {{ return({'relations': [relation]}) }}
    {% endif %}
    {% set built = this.incorporate(path={'identifier': this.identifier ~ '__terms'}, type='table') %}
    {% set wanted = 'select term, fingerprint from ' ~ ref('int_weekly_fingerprints') %}
    {% set statements %}
        {% if not state.was_built %} create or replace table {{ built }} as {{ wanted }} limit 0; {% endif %}
        create or replace temp table stale_terms as select term from ({{ wanted }} except select * from {{ built }});
        {% if not state.was_built %}
            {{ replacement('table') }};
        {% else %}
            delete from {{ relation }}
            where term in (select term from (select * from {{ built }} except {{ wanted }}));
            insert into {{ relation }} ({{ sql }});
        {% endif %}
        create or replace table {{ built }} as {{ wanted }}
    {% endset %}
    {% do finish(statements, state.inputs) %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}
