with history as (
    select * exclude (task) from {{ source('record', 'warning_history') }}
    union all by name
    select * from {{ ref('int_warning_changes') }}
)

select * exclude (saved_on), saved_on as changed_on from history
order by run_id, warning_id
