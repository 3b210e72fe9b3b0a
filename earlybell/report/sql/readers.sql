-- Who may see what. A reader is whoever one report is for: an adviser, programme or instructor, or '' for the whole
-- university or for students who have none. Every row about a student reaches a page or sheet through these tables.
create temp table today as
select arg_max(as_of, run_id) as as_of, max(run_id) as run_id, arg_max(version, run_id) as version
from runs
where status = 'published';

create temp macro severity(level) as coalesce(list_position(['yellow', 'orange', 'red'], level), 0);
create temp macro is_for_instructors() as getvariable('audience') = 'instructor';

create temp table recent_warnings as
with history as (
    select
        warning_id,
        arg_max(level, warning_history.run_id) filter (changed_on < as_of and status != 'resolved') as level_before,
        max(changed_on) filter (status = 'resolved') as resolved_on
    from warning_history cross join today
    group by all
)

select
    warnings.*,
    status != 'resolved' as is_open,
    if(is_open, null, resolved_on) as ended_on,
    case
        when not is_open then if(resolved_on = as_of, 'resolved', null)
        when level_before is null then 'new'
        when severity(level) > severity(level_before) then 'worse'
        when severity(level) < severity(level_before) then 'better'
    end as change
from warnings
left join history using (warning_id)
cross join today
where status != 'resolved' or resolved_on > as_of - 120;

-- Those who have left are in no report, once an adviser has seen why their warnings ended.
create temp table followed as
with warned as (
    select student_id, career, max(if(is_open, severity(level), 0)) as severity from recent_warnings
    where is_open or change = 'resolved'
    group by all
)

select students.*, warned.severity
from students left join warned using (student_id, career)
where status in ('active', 'leave', 'away') or warned.severity is not null;

create temp table reader_courses as
select if(is_for_instructors(), coalesce(instructor, ''), null) as teacher, registrations.*
from registrations;

create temp table readers as
with assigned as (
    select
        case getvariable('audience')
            when 'adviser' then coalesce(adviser, '')
            when 'program' then coalesce(program, '')
            else ''
        end as reader,
        followed.*
    from followed
    where not is_for_instructors()
    union all
    select teacher as reader, followed.*
    from followed inner join reader_courses using (student_id, career)
    where is_for_instructors()
),

-- A student in two careers is listed once, under the one that needs attention.
once as (
    select * from assigned
    qualify row_number() over (
        partition by reader, student_id order by severity desc nulls last, status = 'active' desc, career
    ) = 1
)

-- A page unpacks the details of one shard of students at a time.
select * exclude (severity), (row_number() over (partition by reader order by student_id) - 1) // 250 as shard
from once;

create temp table seen_courses as
select readers.reader, readers.shard, reader_courses.* exclude (teacher)
from readers inner join reader_courses using (student_id)
where coalesce(teacher, readers.reader) = readers.reader;
