with open_terms as (
    select * from {{ ref('int_terms') }}
    where not is_final and term_index >= (
        select coalesce(max(latest.term_index), 0) from {{ ref('int_terms') }} as latest
        where latest.is_latest
    )
),

ungraded as (
    select student_id, career, term_index, sum(credits) as credits
    from {{ ref('int_registrations') }} semi join open_terms using (term_index)
    semi join {{ ref('int_grade_totals') }} using (student_id, career, term_index)
    where outcome is null and withdrawn_on is null
    group by all
),

loads as (
    select
        totals.student_id,
        totals.career,
        totals.term_index,
        terms.regular_index,
        (totals.credits_attempted + totals.credits_pending)::double as credits
    from {{ ref('int_grade_totals') }} as totals
    inner join {{ ref('int_terms') }} as terms on totals.term_index = terms.term_index
    where terms.is_regular and not totals.is_as_then
),

typical as (
    select regular_index, avg(credits) as credits from loads
    group by all
),

-- Without registrations, a term that has fewer credits per student than the one before is probably still coming in.
shortfall as (
    select
        loads.student_id,
        loads.career,
        loads.term_index,
        greatest(previous.credits, typical_before.credits) - loads.credits as credits
    from loads
    inner join open_terms on loads.term_index = open_terms.term_index
    inner join typical on loads.regular_index = typical.regular_index
    inner join typical as typical_before on loads.regular_index - 1 = typical_before.regular_index
    left join loads as previous
        on
            loads.student_id = previous.student_id
            and loads.career = previous.career
            and loads.regular_index - 1 = previous.regular_index
    cross join {{ ref('int_as_of') }} as run
    where
        not open_terms.has_registrations
        and typical.credits < 0.95 * typical_before.credits
        and run.as_of < open_terms.end_date + 30
)

select * from ungraded
union all
select * from shortfall
where credits > 0
