{{ config(materialized='view') }}

with commonest as (
    select channel from {{ ref('int_daily_counts') }}
    where
        channel like 'event %'
        and term in (select terms.term from {{ ref('int_dropout_training_terms') }} as terms)
    group by all
    order by count(*) desc, channel asc
    limit 8
)

select
    chosen.purpose,
    chosen.registration_key,
    chosen.week,
    days.channel,
    sum(ln(1 + days.count) * pow(2, days.study_day / 7 - chosen.study_week))::float as recent,
    (sum(days.count) / exp(max(chosen.events)))::float as share
from {{ ref('int_dropout_rows') }} as chosen
inner join {{ ref('int_study_days') }} as days
    on chosen.registration_key = days.registration_key and 7 * chosen.study_week > days.study_day
semi join commonest on days.channel = commonest.channel
group by all
