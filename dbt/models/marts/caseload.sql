with before as (
    select history.warning_id, arg_max({{ severity('history.level') }}, history.run_id) as severity
    from {{ ref('warning_history') }} as history cross join {{ ref('int_as_of') }} as run
    where history.changed_on < run.as_of and history.status != 'resolved'
    group by all
),

resolved_today as (
    select history.warning_id
    from {{ ref('warning_history') }} as history cross join {{ ref('int_as_of') }} as run
    where history.changed_on = run.as_of and history.status = 'resolved'
),

warnings as (
    select
        warnings.*,
        warnings.status != 'resolved' as is_open,
        {{ severity('warnings.level') }} as severity_now,
        -- Worst first, and at one level a fact before a prediction.
        (-severity_now, warnings.kind != 'standing', warnings.kind, warnings.course_id, warnings.warning_id) as place,
        case warnings.kind
            when 'standing' then 'Standing'
            when 'poor_term' then 'Risk of a poor term'
            when 'leaves' then 'Risk of leaving'
            when 'course_grade' then 'Risk of failing ' || warnings.course_id
            when 'does_not_pass' then 'Risk of not completing ' || warnings.course_id
            when 'goes_silent' then 'Risk of going silent in ' || warnings.course_id
            else warnings.kind
        end as title,
        case
            when not is_open then 'resolved'
            when before.severity is null then 'new'
            when severity_now > before.severity then 'worse'
            when severity_now < before.severity then 'better'
        end as change
    from {{ ref('warnings') }} as warnings
    left join before using (warning_id)
    where warnings.status != 'resolved' or warnings.warning_id in (select today.warning_id from resolved_today as today)
),

by_student as (
    select
        student_id,
        first(career order by place) filter (is_open) as career,
        first(kind order by place) filter (is_open) as worst_kind,
        first(level order by place) filter (is_open) as level,
        string_agg(distinct kind, ', ' order by kind) filter (is_open) as kinds,
        string_agg(title || ': ' || reasons, '. ' order by place) filter (is_open) as reasons,
        coalesce(string_agg(title || ' is ' || change, '. ' order by place), 'No change') as what_changed,
        arg_max(follow_up, (followed_up_on, follow_up)) filter (is_open) as follow_up,
        max(followed_up_on) filter (is_open) as followed_up_on
    from warnings
    group by all
    having bool_or(is_open)
)

select
    student_id,
    by_student.level,
    by_student.kinds,
    by_student.reasons,
    by_student.what_changed,
    students.adviser,
    students.program,
    students.display,
    coalesce(settings.next_steps[by_student.worst_kind], settings.next_steps[by_student.level]) as next_step,
    by_student.follow_up,
    by_student.followed_up_on
from by_student
inner join {{ ref('students') }} as students using (student_id, career)
cross join {{ ref('stg_settings') }} as settings
order by {{ severity('by_student.level') }} desc, student_id asc
