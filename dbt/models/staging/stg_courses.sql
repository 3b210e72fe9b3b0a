select
    course_id,
    title,
    credits,
    category,
    lower(dimension) as dimension,
    same_as
from {{ source('raw', 'courses') }}
