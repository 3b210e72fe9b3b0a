{#
A table with a partition per term. A term is built again only when its row in int_weekly_fingerprints, or the SQL of
any model, has changed. dbt's own incremental models would miss corrections, unloaded files and erased students.
The model filters its inputs with stale_terms(), so that the other terms cost nothing.
#}
{% materialization by_term, adapter='duckdb' %}
    {% set relation = this.incorporate(type='table') %}
    {% set built = this.incorporate(path={'identifier': this.identifier ~ '__terms'}, type='table') %}
    {% set models = graph.nodes.values() | selectattr('resource_type', 'eq', 'model') %}
    {% set code = local_md5(models | map(attribute='raw_code') | sort | join) %}
    {% set wanted = "select term, fingerprint, '" ~ code ~ "' as code from " ~ ref('int_weekly_fingerprints') %}

    {% call statement('other_code', fetch_result=true) %}
        create table if not exists {{ built }} as {{ wanted }} limit 0;
        select coalesce(bool_or(code != '{{ code }}'), true) from {{ built }}
    {% endcall %}
    {% set afresh = load_result('other_code').data[0][0] or load_cached_relation(this) is none %}

    {% call statement('main') %}
        {% if afresh %} delete from {{ built }}; {% endif %}
        create or replace temp table stale_terms as select term from ({{ wanted }} except select * from {{ built }});
        {% if afresh %}
            create or replace table {{ relation }} as ({{ sql }});
        {% else %}
            delete from {{ relation }}
            where term in (select term from (select * from {{ built }} except {{ wanted }}));
            insert into {{ relation }} ({{ sql }});
        {% endif %}
        create or replace table {{ built }} as {{ wanted }}
    {% endcall %}
    {{ adapter.commit() }}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}
