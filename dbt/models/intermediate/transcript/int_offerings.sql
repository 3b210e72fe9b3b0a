{{ config(materialized='by_term') }}

with offered as (
    select term, course_id from {{ same_terms('stg_grades') }}
    union
    select term, course_id from {{ same_terms('raw.registrations') }}
)

select term, calendar.term_index, course_id, courses.credits, coalesce(courses.same_as, course_id) as same_as
from offered
inner join {{ same_terms('int_calendar') }} as calendar using (term)
left join {{ ref('int_courses') }} as courses using (course_id)
