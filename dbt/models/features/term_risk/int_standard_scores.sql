{{ config(materialized='view') }}

with attempts as not materialized (
    select results.*, totals.program as student_program
    from {{ ref('int_course_results') }} as results
    left join {{ ref('int_term_totals') }} as totals
        on
            results.student_id = totals.student_id
            and results.career = totals.career
            and results.term_index = totals.term_index
            and totals.is_as_then
),

classes as (
    select
        course_id,
        term_index,
        count(*) as students,
        count(grade_value) as graded,
        avg(grade_value) as mean_grade,
        stddev_samp(grade_value) as spread
    from {{ ref('int_course_results') }}
    group by all
),

prefixes as (
    select unnest(map_entries(prefix_dimensions), recursive := true) from {{ ref('stg_settings') }}
),

declared as (
    select
        courses.course_id,
        coalesce(
            any_value(courses.dimension),
            any_value(settings.category_dimensions[lower(courses.category)]),
            arg_max(prefixes.value, length(prefixes.key))
        ) as dimension
    from {{ ref('int_courses') }} as courses
    cross join {{ ref('stg_settings') }} as settings
    -- The prefix must end where the subject does, so that MA does not claim MARKETING101.
    left join prefixes
        on
            starts_with(lower(courses.course_id), prefixes.key)
            and not regexp_matches(courses.course_id[length(prefixes.key):], '^\pL\pL')
    group by all
),

-- A course of no declared dimension belongs to the major of a programme that fills over half of its class.
shares as (
    select course_id, term_index, student_program, count(*) as students from attempts
    semi join declared on attempts.course_id = declared.course_id and declared.dimension is null
    group by all
)

select
    attempts.student_id,
    attempts.career,
    attempts.term_index,
    attempts.credits,
    coalesce(declared.dimension, if(2 * shares.students > classes.students, 'major', 'general')) as dimension,
    if(
        classes.graded > 1,
        settings.direction * (attempts.grade_value - classes.mean_grade) / greatest(classes.spread, 1e-3),
        null
    )::decimal(9, 5) as standard_score
from attempts
cross join {{ ref('stg_settings') }} as settings
inner join classes using (course_id, term_index)
left join shares using (course_id, term_index, student_program)
left join declared using (course_id)
