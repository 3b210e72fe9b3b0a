with latest as (
    {{ latest_batch('course_predecessors', 'task') }}
)

select
    matrix ->> 0 as career,
    matrix ->> 1 as program,
    matrix ->> 2 as course_id,
    predecessor_id,
    (row_number() over (partition by matrix order by weight desc, predecessor_id asc))::integer as rank,
    round(weight, 4) as weight,
    round(correlation, 4) as correlation,
    students,
    model_id
from latest
order by career, program, course_id, rank
