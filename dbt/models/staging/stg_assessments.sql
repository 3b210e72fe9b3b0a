select
    term,
    course_id,
    assessment_id,
    due_date,
    weight
from {{ source('raw', 'assessments') }}
