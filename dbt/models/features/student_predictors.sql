select attributes.student_id, attributes.name, attributes.value
from {{ source('raw', 'student_attributes') }} as attributes
cross join {{ ref('stg_settings') }} as settings
where list_contains(settings.predictors, attributes.name) and attributes.value is not null
