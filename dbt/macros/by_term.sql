{#
A table with a `term_index`, and a signature for each term. A term is built again only when something that it was built
from has changed: that term of a parent read with same_terms(), or any row of a parent read with ref(). One that comes
out with the rows it had keeps its signature. dbt's own incremental models would miss corrections and unloaded files.
#}
{% materialization by_term, adapter='duckdb' %}
    {% set state = signature_state() %}
    {% if state.is_current %}
        {% do finish() %}
    {% else %}
        {% set stale, is_all = first_row(stale_terms()) %}
        {% set is_stale = 'term_index in (' ~ (stale or [0]) | join(', ') ~ ')' %}
        {% set building = rebuild_terms(is_stale, is_all) if state.was_built else replacement('table') %}
        {% set content = "(select md5(string_agg(content, ' ' order by term_index)) from wanted)" %}
        {% do finish(building ~ '; ' ~ store_term_signatures('wanted'), state.inputs, content) %}
    {% endif %}
    {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmaterialization %}

{# Leaves the signatures that the terms are to have in `wanted`. #}
{% macro stale_terms() %}
    create or replace temp table wanted as {{ term_inputs() }};
    select
        list(term_index) filter (wanted.inputs is distinct from built.inputs),
        bool_and(wanted.inputs is distinct from built.inputs)
    from wanted full join {{ term_signatures(this.name) }} as built using (term_index)
{% endmacro %}

{% macro rebuild_terms(is_stale, is_all) %}
    create or replace temp table earlier as {{ term_checksums(is_stale) }};
    {% if is_all %}
        {{ replacement('table') }};
    {% else %}
        delete from {{ this }} where {{ is_stale }};
        insert into {{ this }} from (
            {{ narrowed(is_stale) }}
        ) where {{ is_stale }};
    {% endif %}
    create or replace temp table later as {{ term_checksums(is_stale) }};
    update wanted set content = built.content from {{ term_signatures(this.name) }} as built
    where wanted.term_index = built.term_index and wanted.term_index not in (
        select term_index from ((from earlier except from later) union all (from later except from earlier))
    )
{% endmacro %}

{% macro term_checksums(condition) %}
    select term_index, sum(hash(model)) from {{ this }} as model where {{ condition }} group by term_index
{% endmacro %}

{% macro term_signatures(name) %}
    (select * exclude (name) from cache.term_signatures where name = '{{ name }}')
{% endmacro %}

{% macro store_term_signatures(signatures) %}
    delete from cache.term_signatures where name = '{{ this.name }}';
    insert into cache.term_signatures by name select '{{ this.name }}' as name, * from {{ signatures }}
{% endmacro %}

{# What each term is built from: its row of the calendar, and its parents. One not signed by term counts whole. #}
{% macro term_inputs() %}
    with parts as (
        from cache.term_signatures where list_contains({{ read_by_term() }}::varchar[], name)
    ),
    unparted as (
        select unnest({{ read_by_term() }}::varchar[]) as name
        except (select name from parts union select 'int_calendar')
    ),
    whole as ({{ signature_of('select unnest(' ~ read_whole() ~ '::varchar[]) as name union from unparted') }})
    select term_index, inputs, inputs as content from (
        select
            terms.term_index,
            md5(concat(any_value(terms), whole.inputs, string_agg(parts.content, ' ' order by parts.name))) as inputs
        from int_calendar as terms cross join whole
        left join parts on terms.term_index = parts.term_index or terms.term = parts.term
        group by terms.term_index, whole.inputs
    )
{% endmacro %}

{# The model's SQL, with each same_terms() cut down to the terms that meet a condition. #}
{% macro narrowed(condition) %}
    {% set by_name = 'term in (select term from int_calendar where ' ~ condition ~ ')' %}
    {% set with_exports = modules.re.sub('true /[*] same terms: (raw|stg).+? [*]/', by_name, sql) %}
    {{ return(modules.re.sub('true /[*] same terms: .+? [*]/', condition, with_exports)) }}
{% endmacro %}

{# A parent in the model's `meta.checksummed` does not count, since another parent holds its checksums by term. #}
{% macro read_whole() %}
    {% set names = parents() %}
    {% for name in read_by_term() + model.config.meta.get('checksummed', []) %}
        {% do names.remove(name) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}

{% macro read_by_term() %}
    {{ return(modules.re.findall('/[*] same terms: (.+?) [*]/', sql)) }}
{% endmacro %}
