{{ config(materialized='by_term') }}

select
    term_index,
    registration_key,
    day,
    sum(count)::float as count,
    count(*)::integer as event_types
from {{ same_terms('int_daily_events') }}
group by all
