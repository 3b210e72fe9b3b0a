select
    interim.* exclude (recorded_on, changed_on),
    coalesce(
        interim.recorded_on,
        least(
            calendar.end_date,
            greatest(
                calendar.start_date,
                interim.changed_on,
                least(loads.delivered_on, calendar.start_date + (calendar.end_date - calendar.start_date)::integer // 2)
            )
        )
    ) as known_on
from {{ source('raw', 'interim_grades') }} as interim
inner join {{ ref('int_calendar') }} as calendar on interim.term = calendar.term
inner join {{ source('raw', 'loads') }} as loads on interim.delivery = loads.delivery
