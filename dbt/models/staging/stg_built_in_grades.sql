select
    grades.key as grade,
    grades.value ->> 'outcome' as outcome,
    (grades.value ->> 'points')::double as points,
    (grades.value ->> 'score')::double as score
from {{ source('raw', 'run') }} as run, json_each(run.settings, '$.scale.grades') as grades
