with raised as (
    select
        levels.* exclude (subject, ruled_out_because) replace (
            coalesce(levels.first_raised_on, run.as_of) as first_raised_on,
            coalesce(levels.warning_id, md5(concat(levels.subject, run.as_of, levels.term, levels.level))[:16])
                as warning_id
        ),
        if(coalesce(levels.first_raised_on, run.as_of) = run.as_of, 'new', 'continuing') as status
    from {{ ref('int_levels') }} as levels cross join {{ ref('int_as_of') }} as run
    where levels.level is not null
),

resolved as (
    select
        previous.* exclude (
            subject, saved_on, settings_id, status, resolved_because, is_closed, follow_up, followed_up_on
        ),
        'resolved' as status,
        case
            when previous.status = 'resolved' then previous.resolved_because
            when previous.is_closed then 'closed by an adviser as ' || replace(previous.follow_up, '_', ' ')
            when students.status is null then 'records withdrawn'
            when students.status = 'leave' then 'on leave'
            when students.status != 'active' then replace(students.status, '_', ' ')
            when registrations.withdrawn_on is not null or registrations.outcome = 'withdrawn' then 'course dropped'
            when registrations.outcome is not null then 'final grade posted'
            when previous.course_id is not null and registrations.course_id is null then 'course dropped'
            when levels.ruled_out_because is not null then levels.ruled_out_because
            when levels.subject is not null then 'risk fell'
            when previous.kind != 'standing' then 'no longer scored'
            when students.last_finished_index > terms.term_index then 'back in good standing'
            else 'grade or rule changed'
        end as resolved_because
    from {{ ref('int_last_warnings') }} as previous
    anti join raised using (warning_id)
    left join {{ ref('int_levels') }} as levels using (subject)
    left join {{ ref('int_terms') }} as terms on previous.term = terms.term
    left join {{ ref('int_students') }} as students
        on previous.student_id = students.student_id and previous.career = students.career
    left join {{ ref('int_registrations') }} as registrations
        on
            previous.student_id = registrations.student_id
            and previous.career = registrations.career
            and previous.term = registrations.term
            and previous.course_id = registrations.course_id
)

select * from raised
union all by name
select * from resolved
