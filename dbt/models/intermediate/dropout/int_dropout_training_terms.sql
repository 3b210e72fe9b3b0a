{{ config(materialized='view') }}

-- A running term has outcomes for its first weeks only, so it trains a model only while no finished term can.
select
    terms.term,
    terms.term_index,
    terms.is_finished
from {{ ref('int_terms') }} as terms
semi join {{ ref('int_class_weeks') }} as weeks on terms.term_index = weeks.term_index and not weeks.is_quiet
where terms.is_trainable
qualify
    terms.is_finished = bool_or(terms.is_finished) over ()
    and row_number() over (order by terms.is_finished desc, terms.term_index desc) <= 6
