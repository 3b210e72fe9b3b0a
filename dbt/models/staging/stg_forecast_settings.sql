{{ config(materialized='table') }}

select
    (settings ->> '$.forecasts.popular_share')::double as popular_share,
    (settings ->> '$.forecasts.max_predecessors')::integer as max_predecessors,
    (settings ->> '$.forecasts.predictable_below')::double as predictable_below
from {{ source('raw', 'run') }}
