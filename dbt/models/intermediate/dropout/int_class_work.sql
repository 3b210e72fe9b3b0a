{{ config(materialized='by_term') }}

with handed_in as (
    select
        term_index,
        class_key,
        assessment_key,
        work.day - assessments.due_day as days_late,
        unnest(range(greatest(registrations.first_week, work.day // 7 + 1), registrations.last_week + 1))::integer
            as week,
        if(work.scored_day < 7 * week, work.score, null) as score
    from {{ same_terms('int_hand_ins') }} as work
    inner join {{ same_terms('int_tracked_registrations') }} as registrations using (term_index, registration_key)
    inner join {{ same_terms('int_class_assessments') }} as assessments using (term_index, class_key, assessment_key)
)

select
    term_index,
    class_key,
    week,
    assessment_key,
    count(*)::integer as handed_in,
    avg(days_late) as mean_days_late,
    avg(score) as mean_score,
    nullif(stddev_pop(score), 0) as score_spread,
    nullif(max(score), 0) as top_score
from handed_in
group by all
