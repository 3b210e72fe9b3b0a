select * exclude (run_id, task), {{ subject() }} as subject
from {{ source('record', 'warning_history') }}
qualify run_id = max(run_id) over (partition by warning_id)
