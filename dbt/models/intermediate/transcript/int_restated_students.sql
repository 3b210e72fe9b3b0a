select distinct student_id from {{ ref('int_attempt_spans') }}
where from_index > term_index or to_index is not null
