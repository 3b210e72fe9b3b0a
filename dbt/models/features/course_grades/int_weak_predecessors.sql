{# How many predecessors a reason names, and the least weight that one counts with. #}
{% set named = 3 %}
{% set least_weight = 0.01 %}

with weights as (
    select career, program, course_id as same_as, predecessor_id, weight from {{ ref('course_predecessors') }}
),

-- Only grades that the student really has. Where a course is too new to have weights, its predecessors count alike.
pulls as (
    select
        cells.transcript,
        cells.course_id,
        cells.predecessor_id,
        cells.grade,
        (classes.class_merit - coalesce(cells.merit, 0)) * greatest(weights.weight, {{ least_weight }}) as pull
    from {{ ref('int_predecessor_grades') }} as cells
    inner join {{ ref('int_classes') }} as classes
        on cells.predecessor_id = classes.same_as and cells.taken_index = classes.term_index
    left join weights
        on
            cells.career = weights.career and cells.program = weights.program
            and cells.same_as = weights.same_as and cells.predecessor_id = weights.predecessor_id
    where cells.awaits_grade and (cells.failed or cells.merit < classes.class_merit)
)

select
    transcript,
    course_id,
    array_to_string(arg_max(grade || ' in ' || predecessor_id, (coalesce(pull, 0), predecessor_id), {{ named }}), ', ')
        as grades
from pulls
group by all
