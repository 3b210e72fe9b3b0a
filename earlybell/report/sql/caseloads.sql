-- Each reader's warnings, and the roll of their students, worst first.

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
