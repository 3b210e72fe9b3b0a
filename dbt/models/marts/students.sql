with shown as (
    select
        attributes.student_id,
        string_agg(attributes.value, ' · ' order by list_position(settings.display_columns, attributes.name)) as display
    from {{ source('raw', 'student_attributes') }} as attributes cross join {{ ref('stg_settings') }} as settings
    where list_contains(settings.display_columns, attributes.name)
    group by all
),

programs as (
    select student_id, career, arg_max(program, term_index) as program from {{ ref('int_term_totals') }}
    where not is_as_then
    group by all
)

select
    student_id,
    career,
    coalesce(programs.program, students.program) as program,
    coalesce(students.cohort, calendar.term) as cohort,
    students.adviser,
    students.status,
    shown.display
from {{ ref('int_students') }} as students
inner join {{ ref('int_calendar') }} as calendar on students.first_index = calendar.term_index
left join programs using (student_id, career)
left join shown using (student_id)
order by student_id, career
