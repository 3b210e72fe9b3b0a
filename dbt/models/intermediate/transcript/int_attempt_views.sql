{{ config(materialized='view') }}

select *, false as is_as_then, term_index as from_index from {{ ref('int_attempts') }}
union all by name
select *, true as is_as_then from {{ ref('int_attempt_spans') }}
semi join {{ ref('int_restated_students') }} using (student_id)
