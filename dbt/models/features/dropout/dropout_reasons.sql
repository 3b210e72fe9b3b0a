with running as (
    select * from {{ ref('dropout_features') }}
    where purpose = 'current'
),

last_seen as (
    select
        running.registration_key,
        min(7 * running.week - 1 - counts.day) as days_ago
    from running
    inner join {{ ref('int_daily_activity') }} as counts using (registration_key)
    group by all
),

weeks as (
    select
        running.*,
        last_seen.days_ago,
        -- The features stand still in a quiet week, but a visit during one ends a silence all the same.
        if(last_seen.days_ago < running.days_inactive, last_seen.days_ago, running.days_inactive) as silence,
        if(running.study_week >= 4, running.active_days_28 - running.active_days_14, 0) as active_days_before
    from running
    left join last_seen using (registration_key)
),

compared as (
    select
        *,
        (rank() over (class order by silence) - 1) / greatest(count(*) over class - 1, 1) as share_active_since,
        avg(active_days_28) over class as class_days
    from weeks
    window class as (partition by class_key)
),

-- Each sign compares the student with classmates over the same days, so nothing that befalls a whole class is one.
signs as (
    select
        *,
        silence >= 7 and share_active_since >= 0.25 as is_inactive,
        case
            when days_ago is null then 'since the course began'
            when days_ago > silence then format('for {} days, not counting quiet weeks', silence)
            else format('for {} days', silence)
        end as how_long,
        100 * share_active_since as percent,
        if(missed = 1, 'an assessment', missed || ' assessments') as work,
        active_days_28 || if(active_days_28 = 1, ' day', ' days') || if(study_week < 4, ' so far', ' in four weeks')
            as visits,
        [
            case
                when is_inactive
                    then format('no activity {}, while {:.0f}% of the class was active', how_long, percent)
            end,
            case when missed > 0 then format('has not handed in {} that most of the class has', work) end,
            case
                when score_standing <= -1.5 then 'scores are far below the class average'
                when score_standing <= -0.75 then 'scores are below the class average'
            end,
            case
                when is_inactive then null
                when active_days_28 <= least(0.6 * class_days, class_days - 1)
                    then format('active on {}, against {:.0f} for the class', visits, class_days)
                when active_days_before >= greatest(4, 2 * active_days_14) and presence_10_against_class < -0.25
                    then format('active days fell from {} to {} a fortnight', active_days_before, active_days_14)
            end,
            case
                when days_later_than_class >= 3
                    then format('hands work in {:.0f} days later than the class', days_later_than_class)
            end
        ] as found
    from compared
)

select
    registration_key,
    student_id,
    career,
    term,
    course_id,
    week,
    was_active,
    days_left,
    days_registered,
    if(is_inactive, silence, null) as days_inactive,
    share_active_since,
    coalesce(weight_due_next > 0, false) as has_work_due,
    -- The student's past is said only beside a sign from this course.
    case
        when list_count(found) > 0
            then concat_ws(
                '; ',
                array_to_string(found, '; '),
                case when earlier_attempts > 0 then 'has taken the course before' end,
                case when days_since_withdrawal <= 28 then 'has just withdrawn from another course' end
            )
    end as reasons
from signs
