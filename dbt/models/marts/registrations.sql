select student_id, career, term, course_id, section, instructor, credits
from {{ ref('int_registrations') }}
where outcome is null and withdrawn_on is null
order by all
