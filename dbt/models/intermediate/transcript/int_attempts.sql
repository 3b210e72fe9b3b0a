{{ config(materialized='view') }}

select * exclude (valid_from, valid_to, after_term, until_after_term), valid_from as known_on
from {{ ref('int_grade_history') }}
where valid_to is null and outcome is not null
