-- Courses and segments. Groups under ten are left out.
create temp macro rate_places() as if(getvariable('audience') = 'summary', 2, 4);

create temp view course_links as
select course_id, predecessor_id, program, rank as place, correlation, told(students) as students
from course_predecessors
where rank <= 3 and weight > 0 and course_predecessors.students >= 10;

create temp view course_list as
with registered as (
    select course_id, count(distinct student_id) as students from registrations
    group by all
),

warned as (
    select course_id, count(distinct student_id) as students from recent_warnings
    where is_open
    group by all
),

later as (
    select predecessor_id as course_id, count(distinct course_id) as later_courses from course_links
    where place = 1
    group by all
)

select
    course_id,
    title,
    told(attempts) as attempts,
    round(fail_rate, rate_places()) as fail_rate,
    round(withdrawal_rate, rate_places()) as withdrawal_rate,
    told(round(attempts * (fail_rate + withdrawal_rate))::bigint) as lost,
    coalesce(later_courses, 0) as later_courses,
    if(registered.students >= 10, told(registered.students), null) as registered,
    if(registered.students >= 10, told(coalesce(warned.students, 0)), null) as warned,
    row_number() over (order by lost desc nulls last, course_id) as place
from courses
left join registered using (course_id)
left join warned using (course_id)
left join later using (course_id);

create temp view segment_cards as
with traits as (
    select term, segment, list(segment_traits order by place) as traits from segment_traits
    group by all
)

select term, segment, segment_name, told(students) as students, share, usual_next_mark, caution, traits
from segment_profiles
inner join terms using (term)
left join traits using (term, segment)
where segment_profiles.students >= 10
qualify term_index = max(term_index) over ()
order by segment;

create temp view segment_flows as
with moves as (
    select *, sum(students) filter (students >= 10) over (partition by from_segment) as shown from segment_moves
    where term in (select term from segment_cards) and from_segment is not null
)

select from_term, from_segment, to_segment, told(students) as students, students / shown as share, is_backfilled
from moves
where moves.students >= 10;
