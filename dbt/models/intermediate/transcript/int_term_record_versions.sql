{{ config(materialized='by_term') }}

with term_records as (
    {{ with_term_and_career('raw.term_records') }}
)

select
    * exclude (recorded_on, changed_on, term_end_date),
    coalesce(term_gpa, cumulative_gpa, credits_attempted, credits_earned) is not null
    or standing is not null as has_result,
    {{ known_on('term_records', 'term_end_date') }} as known_on
from term_records
