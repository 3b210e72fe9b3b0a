{# A class of a few students leans on its whole term, as if it had this many more. #}
{% set prior_students = 3 %}

with classes as (
    select
        same_as,
        term_index,
        count(merit) as grades,
        sum(merit) as merits,
        count(failed) as results,
        sum(failed::integer) as failures
    from {{ ref('int_takings') }}
    group by all
),

levelled as (
    select
        classes.*,
        terms.gives_labels,
        (
            (classes.merits + {{ prior_students }} * sum(classes.merits) over term / sum(classes.grades) over term)
            / (classes.grades + {{ prior_students }})
        )::decimal(9, 6) as class_merit
    from classes
    inner join {{ ref('int_forecast_terms') }} as terms on classes.term_index = terms.term_index
    window term as (partition by classes.term_index)
)

select
    same_as,
    term_index,
    coalesce(nullif(regexp_extract(same_as, '^\pL+'), ''), same_as[:2]) as subject,
    class_merit,
    coalesce(sum(grades) filter (gives_labels) over earlier, 0)::integer as course_grades,
    sum(merits) filter (gives_labels) over earlier / nullif(course_grades, 0) as course_merit,
    arg_max(class_merit, term_index) filter (gives_labels) over earlier as course_latest_merit,
    sum(failures) filter (gives_labels) over earlier
    / nullif(sum(results) filter (gives_labels) over earlier, 0) as course_fail_rate
from levelled
window earlier as (partition by same_as order by term_index rows between unbounded preceding and 1 preceding)
