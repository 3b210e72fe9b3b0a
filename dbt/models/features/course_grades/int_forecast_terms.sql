{# Budgets in registrations, which keep a large university's run short. A small one never reaches them. #}
{% set example_rows = 400000 %}
{% set fewest_example_terms = 4 %}
{% set matrix_rows = 100000 %}

with sizes as (
    select term_index, registrations from {{ ref('int_term_results') }}
    where registrations > 0
),

terms as (
    select
        terms.*,
        -- A term with no results, though later ones have them, is over all the same.
        not terms.is_finished and (
            terms.end_date > run.as_of
            or terms.term_index > coalesce(max(terms.term_index) filter (terms.is_latest) over (), 0)
        ) as is_open,
        if(is_open, date 'infinity', terms.start_date) as transcripts_on,
        terms.is_finished and terms.is_trainable and terms.grades > 0 as gives_labels,
        sum(sizes.registrations) filter (gives_labels) over since as labels_since,
        count(*) filter (gives_labels and terms.is_regular) over since as regular_terms_since,
        sum(sizes.registrations) over since as registrations_since
    from {{ ref('int_terms') }} as terms
    cross join {{ ref('int_as_of') }} as run
    inner join sizes on terms.term_index = sizes.term_index
    window since as (order by terms.term_index desc)
)

select
    terms.term,
    terms.term_index,
    terms.regular_index,
    terms.is_regular,
    terms.is_open,
    terms.gives_labels,
    terms.start_date,
    -- A short term is held out together with the regular term before it.
    (min(terms.start_date) over (partition by terms.regular_index) - date '1970-01-01')::integer as period,
    terms.transcripts_on,
    terms.gives_labels and (
        terms.labels_since <= {{ example_rows }}
        or terms.regular_terms_since - terms.is_regular::integer < {{ fewest_example_terms }}
    ) as gives_examples,
    terms.is_open or terms.is_latest or terms.registrations_since <= {{ matrix_rows }} as has_matrices
from terms
