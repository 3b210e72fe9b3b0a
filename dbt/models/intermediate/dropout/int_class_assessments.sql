{{ config(materialized='by_term') }}

with handed_in as (
    select
        term,
        course_id,
        assessment_id,
        min(handed_in_on) as first_handed_in_on
    from {{ same_terms('stg_submissions') }}
    group by all
),

classes as (
    select distinct
        term_index,
        class_key,
        term,
        course_id,
        first_day
    from {{ same_terms('int_tracked_registrations') }}
),

weighted as (
    select
        term,
        course_id,
        assessment_id,
        plan.due_date,
        handed_in.first_handed_in_on,
        -- Only the plan is known in advance, so work outside it cannot change what the planned work weighs.
        coalesce(plan.weight / nullif(sum(plan.weight) over course, 0), 0) as stated_share,
        count(plan.due_date) over course as planned
    from {{ same_terms('stg_assessments') }} as plan
    full join handed_in using (term, course_id, assessment_id)
    window course as (partition by term, course_id)
)

select
    classes.term_index,
    classes.class_key,
    hash(weighted.assessment_id) as assessment_key,
    (row_number() over (class order by weighted.assessment_id))::integer as place,
    (weighted.due_date - classes.first_day)::integer as due_day,
    (weighted.first_handed_in_on - classes.first_day)::integer as first_hand_in_day,
    -- Work without a weight still says something, and where none has one, all count alike.
    if(max(weighted.stated_share) over class > 0, weighted.stated_share + 0.01, 1 / greatest(weighted.planned, 1))
        as weight
from weighted
inner join classes using (term, course_id)
window class as (partition by classes.class_key)
