with listed as (
    {{ with_term_and_career(source('raw', 'registrations')) }}
    -- One registration may have come once with its career and once without.
    qualify row_number() over (
        partition by export.student_id, export.term, export.course_id, coalesce(export.career, careers.career)
        order by export.delivery desc
    ) = 1
),

-- Every row of a grade export, graded yet or not, shows that the student was registered.
in_grades as (
    select
        student_id,
        career,
        term,
        course_id,
        min(nullif(section, '')) as section,
        max(program) as program,
        sum(credits) as credits,
        bool_or(outcome is null) as has_blank,
        (['failed', 'passed', 'pending', 'withdrawn', 'audited', 'transfer'])[
            min(list_position(['failed', 'passed', 'pending', 'withdrawn', 'audited', 'transfer'], outcome))
        ] as outcome,
        max(valid_from) filter (outcome is not null) as graded_on
    from {{ ref('int_grade_history') }}
    where valid_to is null
    group by all
),

registrations as (
    select
        student_id,
        career,
        term,
        calendar.term_index,
        course_id,
        coalesce(listed.section, in_grades.section) as section,
        listed.instructor,
        in_grades.program,
        coalesce(listed.credits, in_grades.credits, courses.credits, 1)::double as credits,
        listed.term_index is not null or in_grades.has_blank as is_listed,
        listed.registered_on is not null as is_dated,
        -- The calendar's first term has no term before it, so its registrations are known from the outset.
        least(
            coalesce(listed.registered_on, calendar.previous_regular_end, least(calendar.start_date, run.as_of)),
            in_grades.graded_on
        ) as registered_on,
        if(listed.withdrawn_on <= run.as_of, listed.withdrawn_on, null) as withdrawn_on,
        coalesce(listed.start_date, calendar.start_date) as start_date,
        coalesce(listed.end_date, calendar.end_date) as end_date,
        in_grades.outcome,
        in_grades.graded_on
    from listed
    full join in_grades using (student_id, career, term, course_id)
    inner join {{ ref('int_calendar') }} as calendar using (term)
    left join {{ ref('int_courses') }} as courses using (course_id)
    cross join {{ ref('int_records_as_of') }} as run
)

select * from registrations
where registered_on <= (select run.as_of from {{ ref('int_records_as_of') }} as run)
