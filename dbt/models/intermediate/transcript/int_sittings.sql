{{ config(materialized='by_term') }}

with grades as (
    {{ with_term_and_career('stg_grades') }}
),

registrations as (
    select student_id, term, course_id, max(end_date) as end_date, max(credits) as credits
    from {{ same_terms('raw.registrations') }}
    where end_date is not null or credits is not null
    group by all
),

read_on_scale as (
    select
        grades.* exclude (credits, points, grade),
        settings.scale,
        coalesce(remarked.grade, grades.grade) as grade,
        coalesce(grades.credits, registrations.credits, courses.credits) as credits,
        courses.same_as,
        if(remarked.grade is null, try_cast(grades.grade as double), null) as number,
        case
            when grades.is_void then null
            when scale.outcome is not null then scale.outcome
            when settings.pass_mark is not null and number is not null
                then if(settings.direction * (number - settings.pass_mark) >= 0, 'passed', 'failed')
            when number is not null then if(grades.points > 0, 'passed', 'failed')
        end as outcome,
        coalesce(scale.score, if(settings.pass_mark is not null, number, null)) as score,
        -- The export's own points count only beside a grade that has a value: a pass/fail course often shows 0.
        case
            when remarked.points is not null then remarked.points
            when coalesce(scale.points, scale.score, number) is not null then coalesce(grades.points, scale.points)
        end as points,
        {{ known_on('grades', 'coalesce(registrations.end_date, grades.term_end_date)') }} as known_on
    from grades
    cross join {{ ref('stg_settings') }} as settings
    left join {{ ref('int_grade_scale') }} as remarked on grades.remark = remarked.grade
    left join {{ ref('int_grade_scale') }} as scale on coalesce(remarked.grade, grades.grade) = scale.grade
    left join {{ same_terms('int_offerings') }} as courses
        on grades.term_index = courses.term_index and grades.course_id = courses.course_id
    left join registrations
        on
            grades.student_id = registrations.student_id
            and grades.term = registrations.term
            and grades.course_id = registrations.course_id
),

judged as (
    select *, outcome in ('passed', 'failed') and coalesce(repeat_flag, '') != 'no_gpa' as is_averaged
    from read_on_scale
)

select
    student_id,
    career,
    term,
    term_index,
    course_id,
    same_as,
    section,
    sitting,
    sequence,
    program,
    grade,
    outcome,
    credits::decimal(8, 3) as credits,
    if(is_averaged, points, null)::decimal(9, 4) as points,
    if(is_averaged, score, null)::decimal(9, 4) as score,
    repeat_flag,
    is_void,
    -- A blank grade is a registration, and stands from the outset, unless it takes back a grade delivered earlier.
    if(outcome is null and not is_void and changed_on is null, date '0001-01-01', known_on) as known_on,
    dropped_on,
    sitting = 'makeup' and recorded_on is null and changed_on is null as is_undated_makeup,
    delivery,
    file,
    line
from judged
