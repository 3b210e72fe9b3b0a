select (settings ->> '$.dropout.inactive_days')::integer as inactive_days
from {{ source('raw', 'run') }}
