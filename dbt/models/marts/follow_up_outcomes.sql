select kind, level, coalesce(follow_up, 'none') as outcome, count(*) as warnings
from {{ ref('warnings') }}
group by all
having count(distinct student_id) >= {{ smallest_group() }}
order by all
