{{ config(materialized='by_term') }}

with terms as (
    select term, term_index, min(start_date) - 28 as first_day, max(watched_through) as last_day
    from {{ ref('int_tracked_registrations') }}
    group by all
)

select terms.term_index, terms.first_day, sum(hash(days.active_on, days.event, days.checksum)) as checksum
from terms
inner join {{ ref('int_activity_days') }} as days
    on coalesce(days.term, terms.term) = terms.term and days.active_on between terms.first_day and terms.last_day
group by all
