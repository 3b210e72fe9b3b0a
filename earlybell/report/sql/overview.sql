-- A summary is passed around, so its counts hide those under ten and are rounded to five, which defeats subtraction.
create temp macro told(students) as case
    when getvariable('audience') != 'summary' then students
    when students >= 10 then (round(students / 5) * 5)::bigint
end;

create temp view headline as
select
    reader,
    told(count(*)) as students,
    told(count(level)) as warned,
    told(count(*) filter (level = 'red')) as red,
    told(count(*) filter (level = 'orange')) as orange,
    told(count(*) filter (level = 'yellow')) as yellow,
    told(count(*) filter (change = 'new')) as new,
    told(count(*) filter (change = 'worse')) as worse,
    told(count(*) filter (change = 'better')) as better,
    told(count(*) filter (change = 'resolved')) as resolved
from roll
group by all;

create temp view by_kind as
with worst as (
    select reader, kind, student_id, max(severity(level)) as severity, bool_or(change = 'new') as is_new
    from seen_warnings
    where is_open
    group by all
)

select
    reader,
    kind,
    told(count(*) filter (severity = 3)) as red,
    told(count(*) filter (severity = 2)) as orange,
    told(count(*) filter (severity = 1)) as yellow,
    told(count(*) filter (is_new)) as new
from worst
group by all;

create temp view by_group as
with placed as (
    select *, unnest(['program', 'adviser']) as grouped_by, unnest([program, adviser]) as group_name from roll
    where status = 'active'
)

select
    grouped_by,
    group_name,
    told(count(*)) as students,
    told(count(level)) as warned,
    told(count(*) filter (level = 'red')) as red,
    told(count(*) filter (level = 'orange')) as orange,
    told(count(*) filter (level = 'yellow')) as yellow,
    told(count(level)) / told(count(*)) as share
from placed
where group_name is not null
group by all
having count(*) >= 10
order by share desc nulls last, group_name;

create temp view trend_lines as
select
    target, grouped_by, group_name,
    list(term order by term_index) as terms,
    list(expected_rate order by term_index) as expected,
    list(actual_rate order by term_index) as actual
from trends inner join terms using (term)
group by target, grouped_by, group_name
order by grouped_by != 'all', grouped_by desc, group_name, target desc;

create temp view program_outlook as
select
    group_name,
    max(expected_rate) filter (is_latest) as expected_rate,
    arg_max(actual_rate, term_index) as actual_rate
from trends inner join terms using (term)
where grouped_by = 'program' and target = 'poor_term'
group by all;

create temp view follow_up_totals as
select outcome, told(sum(warnings)) as warnings from follow_up_outcomes
where outcome != 'none'
group by all
order by outcome;
