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

-- An instructor is told what happened in their own course. Any other reason may name other grades, or a leave.
create temp macro reasons_in_class(reasons) as coalesce(nullif(array_to_string(list_filter(
    string_split(reasons, '; '),
    lambda reason: regexp_matches(reason, concat_ws(
        '|', '^failing at mid-term', ' at mid-term, below the class$', '^\d+% of earlier students failed',
        '^no activity ', '^has not handed in ', '^scores are ', '^active (on|days) ', '^hands work in '
    ))
), '; '), ''), 'based on the wider record, which the adviser can see');

create temp table seen_warnings as
with seen as (
    select readers.reader, readers.shard, recent_warnings.*
    from readers inner join recent_warnings using (student_id)
    where not is_for_instructors()
    union all
    select
        reader,
        shard,
        recent_warnings.* replace (
            reasons_in_class(reasons) as reasons,
            if(is_open or students.status = 'active', resolved_because, 'no longer applies') as resolved_because
        )
    from seen_courses
    inner join recent_warnings using (student_id, career, term, course_id)
    inner join students using (student_id, career)
    where is_for_instructors()
)

select
    *,
    row_number() over (
        partition by reader, student_id
        order by is_open desc, severity(level) desc, kind != 'standing', probability desc, warning_id
    ) as place
from seen;

create temp table roll as
with warned as (
    select
        reader,
        student_id,
        arg_min(level, place) filter (is_open) as level,
        arg_min(kind, place) filter (is_open) as kind,
        arg_min(course_id, place) filter (is_open) as course_id,
        arg_min(reasons, place) filter (is_open) as reasons,
        list(distinct kind order by kind) filter (is_open) as kinds,
        string_agg(distinct course_id, ' ' order by course_id) filter (is_open) as courses,
        count(*) filter (is_open) as warnings,
        sum(3 ** severity(level)) filter (is_open) as weight,
        max(probability) filter (is_open) as probability,
        -- A warning can end because things got worse, as when the student goes silent or drops the course.
        case
            when bool_or(change = 'new') then 'new'
            when bool_or(change = 'worse') then 'worse'
            when not bool_or(is_open) then if(bool_or(change = 'resolved'), 'resolved', null)
            when arg_min(change, place) = 'better' then 'better'
        end as change,
        arg_min({ 'kind': kind, 'course_id': course_id }, (change != 'new', place))
        filter (change in ('new', 'worse')) as changed,
        arg_min(resolved_because, place) filter (change = 'resolved') as resolved_because
    from (select * replace (coalesce(course_id, '') as course_id) from seen_warnings)
    group by all
)

select
    readers.reader,
    readers.shard,
    row_number() over (
        partition by readers.reader
        order by severity(warned.level) desc, weight desc, probability desc, readers.student_id
    ) as place,
    readers.student_id,
    readers.display,
    readers.program,
    readers.cohort,
    readers.adviser,
    if(is_for_instructors(), null, readers.status) as status,
    warned.* exclude (reader, student_id, weight, probability),
    caseload.next_step,
    caseload.follow_up,
    caseload.followed_up_on
from readers
left join warned using (reader, student_id)
left join (select * from caseload where not is_for_instructors()) as caseload using (student_id);
