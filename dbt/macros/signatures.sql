{#
A model is built again only when the signature of something that it reads has changed. One that comes out with the
rows it had keeps its signature, which spares all that follows it. earlybell/building/signatures.py signs the sources.
#}
{% macro signature_state() %}
    {% set query %}
        with parents as ({{ signature_of('select unnest(' ~ parents() ~ '::varchar[]) as name') }})
        select parents.inputs, own.inputs, own.content
        from parents left join cache.signatures as own on own.name = '{{ this.name }}'
    {% endset %}
    {% set inputs, built_from, content = first_row(query) %}
    {% set was_built, is_current = content is not none, inputs == built_from %}
    {{ return({'inputs': inputs, 'content': content, 'was_built': was_built, 'is_current': is_current}) }}
{% endmacro %}

{# Each parent is listed as often as it is read. #}
{% macro parents() %}
    {{ return(model.refs | map(attribute='name') | list + model.sources | map('join', '.') | list) }}
{% endmacro %}

{# A relation without a signature may have changed. #}
{% macro signature_of(names) %}
    select md5(coalesce(string_agg(coalesce(content, uuid()::varchar), ' ' order by name), '')) as inputs
    from ({{ names }}) left join cache.signatures using (name)
{% endmacro %}

{% macro agree(old, new, measure) %}
    {% set of = '(select ' ~ measure ~ ' from %s as model)' %}
    {{ return(first_row('select ' ~ of % old ~ ' is not distinct from ' ~ of % new)[0]) }}
{% endmacro %}

{# The statements and the signature commit together, so a killed run leaves both or neither. `content` is SQL. #}
{% macro finish(statements=none, inputs=none, content=none) %}
    {% if statements %}
        {% set signed = "('" ~ this.name ~ "', '" ~ inputs ~ "', " ~ (content or "'" ~ inputs ~ "'") ~ ")" %}
        {% set signing = 'insert or replace into cache.signatures values ' ~ signed %}
        {% do adapter.add_query(statements ~ '; ' ~ signing, auto_begin=true) %}
        {% do adapter.commit() %}
    {% endif %}
    {% do store_raw_result('main', 'built' if statements else 'current', code='OK', rows_affected=0) %}
{% endmacro %}

{% macro first_row(query) %}
    {{ return(adapter.add_query(query, auto_begin=false)[1].fetchone()) }}
{% endmacro %}
