create temp view caseload_sheet as
select
    reader, student_id, roll.display, roll.level, caseload.reasons, what_changed, roll.next_step, roll.program,
    roll.adviser, roll.follow_up, roll.followed_up_on
from roll inner join caseload using (student_id)
where not is_for_instructors()
order by place;

create temp view warnings_sheet as
select
    reader, student_id, display, warned.level,
    case
        when warned.kind = 'standing' then 'On record'
        when probability is null then 'Early sign'
        else 'Predicted'
    end as basis,
    warned.kind, warned.course_id, section, title, term, probability, warned.reasons, warned.change, first_raised_on,
    warning_id
from seen_warnings as warned
left join registrations using (student_id, career, term, course_id)
left join courses using (course_id)
inner join roll using (reader, student_id)
where is_open
order by roll.place, warned.place;
