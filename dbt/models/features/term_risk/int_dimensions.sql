with by_term as (
    select
        student_id,
        career,
        term_index,
        dimension,
        sum(credits) as credits,
        sum(credits) filter (standard_score is not null) as scored_credits,
        sum(credits * standard_score) as total
    from {{ ref('int_course_results') }}
    group by all
),

grid as (
    select student_id, career, term_index, unnest({{ dimensions() }}) as dimension
    from by_term
    group by student_id, career, term_index
)

select
    student_id,
    career,
    term_index,
    dimension,
    coalesce(by_term.credits, 0)::double as credits,
    by_term.total / nullif(by_term.scored_credits, 0) as term_score,
    sum(by_term.total) over to_date / nullif(sum(by_term.scored_credits) over to_date, 0) as cumulative_score
from grid
left join by_term using (student_id, career, term_index, dimension)
window to_date as (partition by student_id, career, dimension order by term_index)
