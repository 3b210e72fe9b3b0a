select
    term,
    course_id,
    assessment_id,
    due_date,
    weight
from {{ same_terms('raw.assessments') }}
