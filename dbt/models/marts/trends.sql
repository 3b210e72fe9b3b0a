with predicted as (
    select student_id, career, term, target, probability::decimal(7, 6) as probability from {{ ref('term_risk') }}
    where population = 'continuing'
),

labelled as (
    select student_id, career, term, target, happened from {{ ref('int_term_risk_labels') }}
    where is_continuing
),

settled as (
    select distinct term, target, true as is_settled from labelled
),

placed as (
    select
        term,
        target,
        predicted.probability,
        labelled.happened,
        unnest(['all', 'program', 'cohort']) as grouped_by,
        unnest(['all', features.program, students.cohort]) as group_name
    from predicted
    full join labelled using (student_id, career, term, target)
    left join {{ ref('term_risk_features') }} as features using (student_id, career, term)
    left join {{ ref('students') }} as students using (student_id, career)
    left join settled using (term, target)
    -- Once a term's outcomes are in, both rates are of the same students.
    where labelled.happened is not null or settled.is_settled is null
)

select
    term,
    target,
    grouped_by,
    group_name,
    count(*) as students,
    if(count(probability) >= {{ smallest_group() }}, round(avg(probability), 4), null) as expected_rate,
    if(count(happened) >= {{ smallest_group() }}, round(avg(happened::integer), 4), null) as actual_rate
from placed
where group_name is not null
group by all
having count(*) >= {{ smallest_group() }}
order by all
