{{ config(materialized='by_term') }}

select
    term_index,
    registration_key,
    day,
    sum(count)::float as count,
    count(*)::integer as event_types
from {{ ref('int_daily_events') }}
where {{ stale_terms() }}
group by all
