{{ config(materialized='view') }}

with restated as (
    select distinct student_id from {{ ref('int_attempt_spans') }}
    where from_index > term_index or to_index is not null
)

select *, false as is_as_then, term_index as from_index from {{ ref('int_attempts') }}
union all by name
select *, true as is_as_then from {{ ref('int_attempt_spans') }} semi join restated using (student_id)
