select
    student_id,
    term,
    course_id,
    assessment_id,
    date as handed_in_on,
    score,
    greatest(date, scored_on) as scored_on
from {{ same_terms('raw.submissions') }}
