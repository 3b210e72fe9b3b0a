-- What a student's page shows, in tables that begin with the reader and the shard. Instructors get only their courses.
create temp view listed as
select * from roll
where place <= getvariable('most_listed');

create temp view advised as
select reader, shard, student_id from listed
where not is_for_instructors();

-- Averages have three decimals only where the settings or the registrar round every one of them so.
create temp view scale as
with marks as (
    select unnest([term_gpa, cumulative_gpa, term_average, cumulative_average]) as mark from student_terms
)

select
    *,
    (select if(bool_and(mark = round(mark, 3)) and bool_or(mark != round(mark, 2)), 3, 2) from marks) as decimals
from grade_range;

create temp view student_warnings as
select
    reader, shard, student_id, place, kind, course_id, level, reasons, is_open, change, first_raised_on, ended_on,
    resolved_because, round(probability, 3) as probability
from seen_warnings
semi join listed using (reader, student_id);

create temp view student_path as
select
    advised.*, career, term, term_index as place, credits_attempted, credits_earned, cumulative_credits,
    failed_credits, term_gpa, cumulative_gpa, term_average, cumulative_average, standing, is_provisional,
    is_official, is_estimated, has_partial_history, is_incomplete
from advised
inner join student_terms using (student_id)
inner join terms using (term);

create temp view student_grades as
select advised.*, term, course_id, sitting, grade, outcome, credits, term_index as place
from advised
inner join transcript using (student_id)
inner join terms using (term)
where is_current
qualify term_index >= coalesce(
    max(term_index) filter (terms.kind = 'regular' and is_finished) over (partition by reader, student_id), 0
);

create temp view student_dimensions as
select advised.*, dimension, round(arg_max(cumulative_score, term_index), 2) as score
from advised
inner join readers using (reader, shard, student_id)
inner join grade_dimensions using (student_id, career)
inner join terms using (term)
group by all;

create temp view student_risks as
select advised.*, target, is_informed, reasons, round(probability, 3) as probability, target != 'poor_term' as place
from advised
inner join term_risk using (student_id)
semi join readers using (reader, student_id, career)
where term in (select term from terms where is_latest);

create temp view student_segment as
select advised.*, segment_name, round(membership, 2) as membership
from advised
inner join segments using (student_id)
semi join readers using (reader, student_id, career)
where term in (select term from terms where is_latest);

create temp view student_courses as
with latest_week as (
    select * from dropout_risk
    semi join registrations using (student_id, career, term, course_id)
    qualify week = max(week) over (partition by student_id, career, term, course_id)
),

weekly as (
    select student_id, career, term, course_id, round(probability, 3) as does_not_pass from latest_week
    where is_informed and target = 'does_not_pass'
),

activity as (
    select
        student_id, career, term, course_id,
        min(week) as first_week,
        list(active_days order by week) as active_days,
        list(class_active_days order by week) as class_active_days
    from weekly_activity
    semi join listed using (student_id)
    group by all
),

-- A forecast sums up the student's grades in other courses.
forecasts as (
    select
        student_id, career, term, course_id, uses_interim,
        round(fail_probability, 3) as fail_probability,
        if(is_predictable, predicted_grade, null) as predicted_grade,
        if(is_predictable, lower_grade, null) as lower_grade,
        if(is_predictable, upper_grade, null) as upper_grade
    from grade_forecasts
    where not is_for_instructors()
)

select
    reader, shard, student_id, term, course_id, section, term_index as place,
    if(is_for_instructors(), null, does_not_pass) as does_not_pass,
    forecasts.* exclude (student_id, career, term, course_id),
    activity.* exclude (student_id, career, term, course_id)
from seen_courses
semi join listed using (reader, student_id)
inner join terms using (term)
left join forecasts using (student_id, career, term, course_id)
left join weekly using (student_id, career, term, course_id)
left join activity using (student_id, career, term, course_id);
