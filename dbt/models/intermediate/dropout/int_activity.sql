{{ config(materialized='view') }}

select
    activity.* exclude (activity.course_id),
    coalesce(courses.same_as, activity.course_id) as same_as
from {{ ref('stg_activity') }} as activity
left join {{ ref('int_courses') }} as courses on activity.course_id = courses.course_id
where activity.count > 0 and activity.active_on <= (select run.as_of from {{ ref('int_as_of') }} as run)
