with merged as (
    select
        is_as_then,
        student_id,
        career,
        term_index,
        ours.* exclude (
            is_as_then, student_id, career, term_index, program, is_enrolled,
            credits_attempted, credits_earned, term_gpa, cumulative_gpa
        ),
        coalesce(official.program, ours.program) as program,
        official.term is not null or ours.is_enrolled as is_enrolled,
        official.term is not null as is_official,
        coalesce(official.credits_attempted, ours.credits_attempted)::decimal(12, 3) as credits_attempted,
        coalesce(official.credits_earned, ours.credits_earned)::decimal(12, 3) as credits_earned,
        coalesce(official.term_gpa, ours.term_gpa) as term_gpa,
        official.term_gpa as official_term_gpa,
        official.cumulative_gpa as official_cumulative_gpa,
        official.standing as official_standing,
        ours.cumulative_gpa as own_cumulative_gpa
    from {{ ref('int_grade_totals') }} as ours
    full join {{ ref('int_term_records') }} as official using (is_as_then, student_id, career, term_index)
),

running as (
    select
        *,
        bool_and(courses is not null) over to_date as has_all_grades,
        last_value(program ignore nulls) over to_date as latest_program,
        sum(credits_earned) over to_date as earned_to_date,
        sum(credits_attempted + coalesce(credits_transferred, 0)) over to_date as attempted_to_date,
        if(term_gpa is null, 0, coalesce(credits_attempted, 1)) as weight,
        sum(term_gpa::decimal(12, 6) * weight) over to_date / nullif(sum(weight) over to_date, 0) as mean_term_gpa
    from merged
    window to_date as (partition by is_as_then, student_id, career order by term_index)
)

select
    running.* exclude (program, latest_program, weight, own_cumulative_gpa) replace (
        -- Grades that cover only some of a student's terms would give wrong running totals.
        if(running.has_all_grades, running.cumulative_average, null) as cumulative_average,
        if(running.has_all_grades, running.failed_credits, null) as failed_credits,
        if(running.has_all_grades, running.cumulative_credits, running.earned_to_date) as cumulative_credits
    ),
    terms.term,
    coalesce(running.latest_program, students.program) as program,
    coalesce(
        running.official_cumulative_gpa, if(running.has_all_grades, running.own_cumulative_gpa, running.mean_term_gpa)
    ) as cumulative_gpa,
    running.official_cumulative_gpa is null and not running.has_all_grades as is_estimated,
    running.earned_to_date / nullif(running.attempted_to_date, 0) as pace
from running
inner join {{ ref('int_terms') }} as terms on running.term_index = terms.term_index
left join {{ source('raw', 'students') }} as students on running.student_id = students.student_id
