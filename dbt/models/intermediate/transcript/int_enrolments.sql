with evidence as (
    select student_id, career, term_index, true as has_begun from {{ ref('int_term_totals') }}
    where is_enrolled and not is_as_then
    union all
    select
        registrations.student_id,
        registrations.career,
        registrations.term_index,
        registrations.start_date <= run.as_of
    from {{ ref('int_registrations') }} as registrations
    cross join {{ ref('int_as_of') }} as run
    where
        registrations.outcome is null
        and (registrations.withdrawn_on is null or registrations.withdrawn_on >= registrations.start_date)
)

select
    evidence.student_id,
    evidence.career,
    terms.term,
    terms.term_index,
    terms.regular_index,
    terms.is_regular,
    terms.is_finished,
    bool_or(evidence.has_begun) as has_begun
from evidence
inner join {{ ref('int_terms') }} as terms on evidence.term_index = terms.term_index
group by all
