with latest as (
    select * exclude (run_id, task), {{ subject() }} as subject
    from {{ source('record', 'warning_history') }}
    qualify run_id = max(run_id) over (partition by warning_id)
),

-- Follow-ups do not move the as-of day on, so they all count unless a day was asked for.
follow_ups as (
    select follow_ups.*, follow_ups.outcome != 'contacted' as closes
    from {{ source('raw', 'follow_ups') }} as follow_ups cross join {{ ref('stg_run') }} as run
    where follow_ups.date <= coalesce(run.given_as_of, follow_ups.date)
),

-- One that names no warning is about all that the student had open on its day.
followed as (
    select
        latest.warning_id,
        bool_or(follow_ups.closes) as is_closed,
        arg_max(follow_ups.outcome, (follow_ups.closes, follow_ups.date, follow_ups.outcome)) as follow_up,
        max(follow_ups.date) as followed_up_on
    from latest
    inner join follow_ups on latest.student_id = follow_ups.student_id
    where
        coalesce(
            follow_ups.warning_id = latest.warning_id,
            follow_ups.date >= latest.first_raised_on
            and (
                latest.status != 'resolved' or latest.saved_on >= follow_ups.date
                or (follow_ups.closes and starts_with(latest.resolved_because, 'closed by'))
            )
        )
    group by all
)

select latest.*, coalesce(followed.is_closed, false) as is_closed, followed.follow_up, followed.followed_up_on
from latest left join followed using (warning_id)
