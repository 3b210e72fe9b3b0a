{{ config(materialized='view') }}

select * exclude (term_index) from {{ ref('int_weekly_events') }}
