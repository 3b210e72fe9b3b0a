with names as (
    select distinct event from {{ ref('int_activity_days') }}
    where event is not null
),

uses as (
    select event_key, count(*) as days from {{ ref('int_daily_events') }}
    semi join {{ ref('int_dropout_training_terms') }} using (term_index)
    group by all
)

select
    hash(names.event) as event_key,
    'event ' || names.event as channel,
    uses.days is not null and row_number() over (order by uses.days desc, names.event asc) <= 8 as is_common
from names
left join uses on hash(names.event) = uses.event_key
