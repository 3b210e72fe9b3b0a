select
    model_id,
    target,
    tenth,
    count(*) as outcomes,
    round(avg(probability), 6) as expected_rate,
    round(avg(happened::integer), 6) as actual_rate
from {{ ref('int_held_out') }}
group by all
having count(distinct student_id) >= {{ smallest_group() }}
order by all
