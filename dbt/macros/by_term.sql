{#
A table with a `term_index`, and a signature for each term. A term is built again only when something that it was built
from has changed: that term of a parent read with same_terms(), or any row of a parent read with ref(). One that comes
out with the rows it had keeps its signature. dbt's own incremental models would miss corrections and unloaded files.
#}
{% materialization by_term, adapter='duckdb' %}
    {% set state = signature_state() %}
    {% if state.is_current %}
        {% do finish() %}
        {{ return({'relations': [this.incorporate(type='table')]}) }}
    {% endif %}
    {% set own = "cache.term_signatures where name = '" ~ this.name ~ "'" %}
    {% set survey %}
        create or replace temp table wanted as {{ term_inputs() }};
        select
            list(term_index) filter (wanted.inputs is distinct from built.inputs),
            bool_and(wanted.inputs is distinct from built.inputs)
        from wanted full join (from {{ own }}) as built using (term_index)
    {% endset %}
    {% set stale, is_all = first_row(survey) %}
    {% set is_stale = 'term_index in (' ~ (stale or [0]) | join(', ') ~ ')' %}
    {% set checksums = 'select term_index, sum(hash(model)) from ' ~ this ~ ' as model where ' ~ is_stale ~ ' group by 1' %}
    {% set statements %}
        {% if state.was_built %}
            create or replace temp table earlier as {{ checksums }};
            {% if is_all %}
                {{ replacement('table') }};
            {% else %}
                delete from {{ this }} where {{ is_stale }};
                insert into {{ this }} from ({{ narrowed(is_stale) }}
) where {{ is_stale }};
            {% endif %}
            create or replace temp table later as {{ checksums }};
            update wanted set content = built.content from (from {{ own }}) as built
            where wanted.term_index = built.term_index and wanted.term_index not in (
                select term_index from ((from earlier except from later) union all (from later except from earlier))
            );
        {% else %}
            {{ replacement('table') }};
        {% endif %}
        delete from {{ own }};
        insert into cache.term_signatures by name select '{{ this.name }}' as name, * from wanted
    {% endset %}
    {% do finish(statements, state.inputs, "(select md5(string_agg(content, ' ' order by term_index)) from wanted)") %}
    {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmaterialization %}

{#
What each term is built from: its row of the calendar, and its parents. One without signatures by term counts whole.
A parent in the model's `meta.checksummed` does not count, since another parent holds its checksums by term.
#}
{% macro term_inputs() %}
    {% set by_term, whole = read_by_term(), parents() %}
    {% for name in by_term + model.config.meta.get('checksummed', []) %}
        {% do whole.remove(name) %}
    {% endfor %}
    with parts as (
        from cache.term_signatures where list_contains({{ by_term }}::varchar[], name)
    ),
    unparted as (
        select unnest({{ by_term }}::varchar[]) as name except (select name from parts union select 'int_calendar')
    ),
    whole as ({{ signature_of('select unnest(' ~ whole ~ '::varchar[]) as name union from unparted') }})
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

{% macro read_by_term() %}
    {{ return(modules.re.findall('/[*] same terms: (.+?) [*]/', sql)) }}
{% endmacro %}
