{{ config(materialized='by_term') }}

with registered as not materialized (
    select * from {{ ref('int_registration_weeks') }}
    where {{ stale_terms() }}
),

submissions as (
    select
        registrations.registration_key,
        submissions.*
    from {{ ref('stg_submissions') }} as submissions
    inner join {{ ref('int_tracked_registrations') }} as registrations using (student_id, term, course_id)
    where {{ stale_terms() }}
),

work as not materialized (
    select
        weeks.term,
        weeks.registration_key,
        weeks.class_key,
        weeks.week,
        assessments.assessment_id,
        assessments.weight,
        (assessments.due_date - weeks.week_end)::integer as due_in,
        coalesce(submissions.handed_in_on <= weeks.week_end, false) as is_in,
        if(is_in, weeks.week_end - submissions.handed_in_on, null)::integer as age,
        -age - due_in as days_late,
        if(submissions.scored_on <= weeks.week_end, submissions.score, null) as score
    from registered as weeks
    inner join {{ ref('int_class_assessments') }} as assessments
        on
            weeks.class_key = assessments.class_key
            and least(assessments.due_date - 28, assessments.first_handed_in_on) <= weeks.week_end
    left join submissions
        on
            weeks.registration_key = submissions.registration_key
            and assessments.assessment_id = submissions.assessment_id
),

classes as (
    select
        class_key,
        week,
        assessment_id,
        avg(is_in::integer) as share_in,
        avg(days_late) as mean_days_late,
        avg(score) as mean_score,
        nullif(stddev_pop(score), 0) as score_spread,
        nullif(max(score), 0) as top_score
    from work
    group by all
),

-- Work counts as missing only as far as classmates have handed it in. So work done on paper, a moved deadline
-- or a late export is held against nobody.
compared as (
    select
        work.*,
        classes.share_in,
        classes.mean_days_late,
        classes.mean_score,
        classes.top_score,
        if(work.is_in, 0, classes.share_in) as missing,
        (work.score - classes.mean_score) / classes.score_spread as standing,
        classes.share_in * work.weight as expected
    from work
    inner join classes using (class_key, week, assessment_id)
)

select
    term,
    registration_key,
    week,
    count(*) filter (where missing >= 0.5 and coalesce(due_in <= 0, true))::integer as missed,
    sum(missing)::float as missing_work,
    coalesce(sum(missing * weight) / nullif(sum(expected), 0), 0)::float as missing_share,
    coalesce(arg_max(missing, due_in) filter (where due_in <= 0), 0)::float as latest_missing,
    coalesce(sum(missing) filter (where due_in between -14 and 14), 0)::float as recent_missing,
    count(*) filter (where is_in and due_in > 0)::integer as handed_in_early,
    min(age) as days_since_hand_in,
    avg(least(greatest(days_late, -14), 14)) filter (where days_late is not null)::float as days_late,
    avg(days_late - mean_days_late)::float as days_later_than_class,
    first(days_late order by age, assessment_id) filter (where is_in) as latest_days_late,
    weighted_avg(score / top_score, weight)::float as share_of_top_score,
    weighted_avg(standing, weight)::float as score_standing,
    avg(standing)::float as mean_score_standing,
    min(standing)::float as worst_score_standing,
    first(standing order by age, assessment_id) filter (where standing is not null)::float as latest_score_standing,
    coalesce(
        sum(weight * (if(is_in, coalesce(score, mean_score), 0) - mean_score * share_in) / top_score)
        / nullif(sum(expected * mean_score / top_score), 0),
        0
    )::float as points_against_class,
    coalesce(sum(weight) filter (where due_in <= 0), 0)::float as weight_due,
    coalesce(sum(weight) filter (where due_in between 1 and 14 and not is_in), 0)::float as weight_due_next,
    coalesce(min(due_in) filter (where due_in between 1 and 28 and not is_in), 29) as days_to_deadline,
    min(-due_in) filter (where due_in <= 0) as days_since_deadline
from compared
group by all
