{{ config(materialized='by_term') }}

with exported as not materialized (
    select student_id, term, career, true as tells from {{ ref('stg_grades') }}
    union all
    select student_id, term, career, true from {{ source('raw', 'term_records') }}
    union all
    select student_id, term, career, true from {{ source('raw', 'registrations') }}
    union all
    select student_id, term, career, false from {{ source('raw', 'completions') }}
),

named as (
    select exported.student_id, calendar.term_index, min(exported.career) as career
    from exported
    inner join {{ ref('int_calendar') }} as calendar on exported.term = calendar.term
    where exported.career is not null and exported.tells
    group by all
),

unnamed as (
    select distinct exported.student_id, calendar.term_index
    from exported
    semi join named using (student_id)
    inner join {{ ref('int_calendar') }} as calendar on exported.term = calendar.term
    where exported.career is null
),

firsts as (
    select student_id, arg_min(career, term_index) as career from named
    group by all
)

select student_id, unnamed.term_index, coalesce(named.career, firsts.career) as career
from unnamed
asof left join named using (student_id, term_index)
inner join firsts using (student_id)
