{# A programme with few students leans on the whole career's figure, as if it had this many more like them. #}
{% set prior_students = 30 %}

with outcomes as (
    select paths.career, paths.program, labels.target as figure, labels.known_on, labels.happened::integer as amount
    from {{ ref('int_term_risk_labels') }} as labels
    inner join {{ ref('int_paths') }} as paths using (student_id, career, term_index)
    where labels.is_trainable
    union all by name
    select
        paths.career,
        paths.program,
        unnest(['degree_credits', 'degree_terms']) as figure,
        completions.known_on,
        unnest([paths.cumulative_credits, paths.terms_enrolled]) as amount
    from {{ ref('int_completions') }} as completions
    asof join {{ ref('int_paths') }} as paths using (student_id, career, term_index)
),

by_day as (
    select career, program, figure, known_on, sum(amount::decimal(12, 3)) as total, count(amount) as students
    from outcomes
    group by all
),

-- Outcomes count half as much with every three years of age.
to_date as (
    select
        terms.term_index,
        by_day.career,
        by_day.program,
        by_day.figure,
        sum(by_day.total * 0.5 ** ((terms.end_date - by_day.known_on) / 1096)) as total,
        sum(by_day.students * 0.5 ** ((terms.end_date - by_day.known_on) / 1096)) as students
    from {{ ref('int_terms') }} as terms
    inner join by_day on terms.end_date >= by_day.known_on
    where terms.is_regular and terms.is_finished
    group by all
),

shrunk as (
    select
        *,
        (total + {{ prior_students }} * sum(total) over career / nullif(sum(students) over career, 0))
        / (students + {{ prior_students }}) as mean
    from to_date
    window career as (partition by term_index, career, figure)
)

select
    term_index,
    career,
    program,
    max(mean) filter (figure = 'poor_term') as program_poor_rate,
    max(mean) filter (figure = 'leaves') as program_leaving_rate,
    max(mean) filter (figure = 'degree_credits') as degree_credits,
    max(mean) filter (figure = 'degree_terms') as degree_terms
from shrunk
where program is not null
group by all
