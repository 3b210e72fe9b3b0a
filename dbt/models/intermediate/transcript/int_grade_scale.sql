select grade, outcome, points, score from {{ source('raw', 'grade_scale') }}
union all
select grade, outcome, points, score from {{ ref('stg_built_in_grades') }}
anti join {{ source('raw', 'grade_scale') }} using (grade)
