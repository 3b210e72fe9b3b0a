with enrolled_since as (
    select enrolments.student_id, enrolments.career
    from {{ ref('int_enrolments') }} as enrolments
    inner join {{ ref('int_terms') }} as terms on terms.is_latest and enrolments.term_index > terms.term_index
    where enrolments.begins_on <= (select run.as_of from {{ ref('int_as_of') }} as run)
    group by all
)

select
    risk.target as kind,
    risk.student_id,
    risk.career,
    risk.term,
    risk.probability,
    risk.reasons,
    risk.model_id,
    case
        when not risk.is_informed then 'not enough information'
        when risk.target = 'leaves' and enrolled_since.student_id is not null then 'enrolled again'
    end as ruled_out_because
from {{ ref('term_risk') }} as risk
inner join {{ ref('int_terms') }} as terms on risk.term = terms.term
left join enrolled_since on risk.student_id = enrolled_since.student_id and risk.career = enrolled_since.career
where terms.is_latest
