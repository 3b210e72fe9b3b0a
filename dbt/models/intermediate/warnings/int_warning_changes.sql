{% set compared = 'warning_id, term, level, probability, reasons, status' %}

with changed as (
    select {{ compared }} from {{ ref('int_warnings') }}
    except
    select {{ compared }} from {{ ref('int_last_warnings') }}
)

select warnings.*, run.settings_id, run.run_id, today.as_of as saved_on
from {{ ref('int_warnings') }} as warnings
semi join changed using (warning_id)
cross join {{ ref('stg_run') }} as run
cross join {{ ref('int_as_of') }} as today
