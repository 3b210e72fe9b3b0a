{{ config(materialized='by_term') }}

with listed as (
    {{ with_term_and_career('raw.registrations') }}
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
    from {{ same_terms('int_grade_history') }}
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
        in_grades.graded_on,
        run.as_of
    from listed
    full join in_grades using (student_id, career, term, course_id)
    inner join {{ same_terms('int_calendar') }} as calendar using (term)
    inner join {{ same_terms('int_records_as_of') }} as run on calendar.term_index = run.term_index
    left join {{ same_terms('int_offerings') }} as courses using (term, course_id)
)

select * exclude (as_of) from registrations
where registered_on <= as_of
