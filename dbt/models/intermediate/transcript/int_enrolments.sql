with evidence as (
    select student_id, career, term_index, date '-infinity' as begins_on from {{ ref('int_term_totals') }}
    where is_enrolled and not is_as_then
    union all
    select student_id, career, term_index, start_date from {{ ref('int_registrations') }}
    where outcome is null and (withdrawn_on is null or withdrawn_on >= start_date)
)

select
    evidence.student_id,
    evidence.career,
    terms.term,
    terms.term_index,
    terms.regular_index,
    terms.is_regular,
    terms.is_finished,
    min(evidence.begins_on) as begins_on
from evidence
inner join {{ ref('int_terms') }} as terms on evidence.term_index = terms.term_index
group by all
