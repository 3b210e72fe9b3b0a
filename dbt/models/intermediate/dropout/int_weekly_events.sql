{{ config(materialized='by_term') }}

with events as (
    select * from {{ same_terms('int_daily_events') }} as events
    semi join {{ ref('int_event_types') }} as types on events.event_key = types.event_key and types.is_common
    semi join {{ same_terms('int_dropout_rows') }} using (registration_key)
),

days as (
    {{ on_study_clock('events') }}
),

sums as (
    select
        chosen.term_index,
        chosen.purpose,
        chosen.registration_key,
        chosen.week,
        days.event_key,
        sum(ln(1 + days.count) * pow(2, days.study_day / 7 - chosen.study_week))::float as recent,
        sum(days.count) as count
    from {{ same_terms('int_dropout_rows') }} as chosen
    inner join days on chosen.registration_key = days.registration_key and 7 * chosen.study_week > days.study_day
    group by all
)

select
    term_index,
    sums.purpose,
    registration_key,
    week,
    types.channel,
    sums.recent,
    (sums.count / exp(activity.events))::float as share
from sums
inner join {{ ref('int_event_types') }} as types using (event_key)
left join {{ same_terms('int_weekly_activity') }} as activity using (term_index, registration_key, week)
