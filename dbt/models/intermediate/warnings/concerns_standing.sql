with latest as (
    select standing.*, terms.term
    from {{ ref('int_standing') }} as standing
    inner join {{ ref('int_terms') }} as terms on standing.term_index = terms.term_index
    where terms.is_finished
    qualify terms.term_index = max(terms.term_index) over (partition by standing.student_id, standing.career)
)

select 'standing' as kind, student_id, career, term, level, reasons from latest
where level is not null
