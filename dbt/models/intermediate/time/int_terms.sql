{{ config(materialized='by_term') }}

with counted as (
    select calendar.*, run.as_of, results.* exclude (term_index, registrations)
    from {{ ref('int_calendar') }} as calendar
    inner join {{ ref('int_term_results') }} as results using (term_index)
    cross join {{ ref('int_as_of') }} as run
),

judged as (
    select
        terms.*,
        terms.end_date <= terms.as_of and terms.grades + terms.term_records > 0 as has_ended_with_results,
        coalesce(terms.grades_final_on <= terms.as_of, false) as is_final,
        case
            when terms.has_registrations then coalesce(terms.graded_share, 1) >= 0.95
            -- Like is compared with like, since a term has several grades for each term record.
            when terms.grades > 0 and previous.grades > 0 and 2 * terms.grades >= previous.grades then true
            when terms.term_records > 0 and previous.term_records > 0
                then 2 * terms.term_records >= previous.term_records
            else not coalesce(terms.grades > 0 and previous.grades > 0, false)
        end as has_enough_results
    from counted as terms
    left join counted as previous
        on previous.is_regular and terms.regular_index - terms.is_regular::integer = previous.regular_index
),

latest as (
    select max(term_index) as latest_index from judged
    where is_regular and has_ended_with_results and (is_final or has_enough_results)
),

finished as (
    select
        judged.*,
        latest.latest_index,
        judged.has_ended_with_results
        and (judged.is_final or judged.has_enough_results or coalesce(judged.term_index < latest.latest_index, false))
            as is_finished
    from judged cross join latest
)

select
    * exclude (as_of, latest_index, results_in_on, has_ended_with_results, has_enough_results),
    coalesce(term_index = latest_index, false) as is_latest,
    -- The day as of which this term's features are taken: the eve of the next regular term. The latest term sees all
    -- that is known, which is not written as today's date, so that this table stays the same from day to day.
    max(if(term_index < latest_index, greatest(results_in_on, next_regular_start - 1), date 'infinity'))
        over (order by term_index) as features_on
from finished
