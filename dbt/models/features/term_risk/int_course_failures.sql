select same_as, term_index, count(*) filter (outcome = 'failed') as failures, count(*) as students
from {{ ref('int_course_results') }}
group by all
