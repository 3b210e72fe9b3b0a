with saved as (
    select *, run_id = max(run_id) over (partition by task) as is_current from {{ source('record', 'models') }}
)

select task, * exclude (task, run_id, saved_on) from saved
where is_current or skipped_because is null
qualify run_id = max(run_id) over (partition by model_id)
order by task, target, population, run_id
