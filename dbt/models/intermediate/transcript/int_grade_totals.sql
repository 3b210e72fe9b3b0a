with terms as (
    select
        is_as_then,
        student_id,
        career,
        term_index,
        max(program) as program,
        bool_or(outcome != 'transfer') as is_enrolled,
        count(*) filter (outcome != 'transfer') as courses,
        sum(if(outcome in ('passed', 'failed', 'withdrawn'), credits, 0)) as credits_attempted,
        sum(
            if(outcome in ('passed', 'transfer') and repeat_flag is distinct from 'gpa_only', credits, 0)
        ) as credits_earned,
        sum(if(outcome = 'failed', credits, 0)) as credits_failed,
        sum(if(outcome = 'withdrawn', credits, 0)) as credits_withdrawn,
        sum(if(outcome = 'pending', credits, 0)) as credits_pending,
        sum(if(outcome = 'transfer', credits, 0)) as credits_transferred,
        sum(points * credits) / nullif(sum(credits) filter (points is not null), 0) as term_gpa,
        sum(score * credits) / nullif(sum(credits) filter (score is not null), 0) as term_average,
        min(grade_value) as lowest_grade,
        max(grade_value) as highest_grade
    from {{ ref('int_attempt_views') }}
    where from_index = term_index
    group by all
),

-- A late grade can change the running totals in a term that the student sat out.
running as (
    select
        is_as_then,
        student_id,
        career,
        term_index,
        terms.* exclude (is_as_then, student_id, career, term_index),
        sum(changes.gpa_credits) over to_date as gpa_credits,
        sum(changes.quality_points) over to_date / nullif(sum(changes.gpa_credits) over to_date, 0) as cumulative_gpa,
        sum(changes.scored_credits) over to_date as scored_credits,
        sum(changes.scored_points) over to_date
        / nullif(sum(changes.scored_credits) over to_date, 0) as cumulative_average,
        coalesce(sum(changes.earned) over to_date, 0) as cumulative_credits,
        coalesce(sum(changes.failed) over to_date, 0) as failed_credits
    from terms
    full join {{ ref('int_repeats') }} as changes using (is_as_then, student_id, career, term_index)
    window to_date as (partition by is_as_then, student_id, career order by term_index)
    qualify terms.courses is not null
)

select * from running
union all
-- Where no grade was ever restated, each term looked then as it looks now.
select * replace (true as is_as_then) from running
anti join {{ ref('int_restated_students') }} using (student_id)
