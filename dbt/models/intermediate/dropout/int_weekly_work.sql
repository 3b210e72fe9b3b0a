{{ config(materialized='by_term') }}

with work as (
    select
        term_index,
        weeks.purpose,
        registration_key,
        class_key,
        week,
        assessment_key,
        weeks.students,
        assessments.place,
        assessments.weight,
        7 * week - 1 as today,
        assessments.due_day - today as due_in,
        coalesce(hand_ins.day <= today, false) as is_in,
        if(is_in, today - hand_ins.day, null) as age,
        -age - due_in as days_late,
        if(hand_ins.scored_day <= today, hand_ins.score, null) as score
    from {{ same_terms('int_dropout_rows') }} as weeks
    inner join {{ same_terms('int_class_assessments') }} as assessments using (term_index, class_key)
    left join {{ same_terms('int_hand_ins') }} as hand_ins using (term_index, registration_key, assessment_key)
    where least(assessments.due_day - 28, assessments.first_hand_in_day) < 7 * week
),

-- Work counts as missing only as far as classmates have handed it in. So work done on paper, a moved deadline
-- or a late export is held against nobody.
compared as (
    select
        work.*,
        classes.mean_days_late,
        classes.mean_score,
        classes.top_score,
        coalesce(classes.handed_in, 0) / work.students as share_in,
        if(work.is_in, 0, share_in) as missing,
        (work.score - classes.mean_score) / classes.score_spread as standing,
        share_in * work.weight as expected
    from work
    left join {{ same_terms('int_class_work') }} as classes using (term_index, class_key, week, assessment_key)
)

select
    term_index,
    purpose,
    registration_key,
    week,
    count(*) filter (where missing >= 0.5 and coalesce(due_in <= 0, true))::integer as missed,
    sum(missing)::float as missing_work,
    coalesce(sum(missing * weight) / nullif(sum(expected), 0), 0)::float as missing_share,
    -- Of two pieces due on one day, the more missed counts.
    coalesce(arg_max(missing, (due_in, missing)) filter (where due_in <= 0), 0)::float as latest_missing,
    coalesce(sum(missing) filter (where due_in between -14 and 14), 0)::float as recent_missing,
    count(*) filter (where is_in and due_in > 0)::integer as handed_in_early,
    min(age) as days_since_hand_in,
    avg(least(greatest(days_late, -14), 14)) filter (where days_late is not null)::float as days_late,
    avg(days_late - mean_days_late)::float as days_later_than_class,
    first(days_late order by age, place) filter (where is_in) as latest_days_late,
    weighted_avg(score / top_score, weight)::float as share_of_top_score,
    weighted_avg(standing, weight)::float as score_standing,
    avg(standing)::float as mean_score_standing,
    min(standing)::float as worst_score_standing,
    first(standing order by age, place) filter (where standing is not null)::float as latest_score_standing,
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
