{{ config(materialized='view') }}

select * from {{ ref('int_attempt_spans') }}
where from_index = term_index and outcome in ('passed', 'failed', 'withdrawn')
