with latest as (
    {{ latest_batch('imputed_grades', 'term') }}
),

-- A grade that has arrived since is no longer a gap.
known as (
    select student_id, career, term, predecessor_id as course_id from {{ ref('predecessor_grades') }}
    where grade is not null
)

select * exclude (run_id, task, saved_on) from latest
anti join known using (student_id, career, term, course_id)
order by term, student_id, career, course_id
