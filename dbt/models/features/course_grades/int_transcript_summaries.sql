with latest as (
    select transcript, max(term_index) as latest_index from {{ ref('int_known_grades') }}
    group by all
),

grades as (
    select known.*, known.term_index = latest.latest_index as is_latest
    from {{ ref('int_known_grades') }} as known
    inner join latest on known.transcript = latest.transcript
)

select
    transcript,
    count(*) as grades_known,
    avg(deviation) as mean_deviation,
    if(count(deviation) > 1, sqrt(greatest(avg(deviation * deviation) - mean_deviation ** 2, 0)), null)
        as deviation_spread,
    min(merit) as worst_merit,
    max(merit) as best_merit,
    avg((merit >= 0.85)::integer) as top_share,
    avg(failed::integer) as failed_share,
    -- A near miss is a weak student's, and a grade near zero is one who stopped coming.
    avg((merit < 0.6 * pass_merit)::integer) as badly_failed_share,
    avg((merit <= 0.1)::integer) as bottom_share,
    avg((abs(merit - pass_merit) < 1e-4)::integer) as barely_passed_share,
    avg(relative_load) as earlier_load,
    avg(deviation) filter (is_latest) as latest_deviation,
    min(merit) filter (is_latest) as latest_worst_merit,
    avg(failed::integer) filter (is_latest) as latest_failed_share,
    avg(relative_load) filter (is_latest) as latest_load
from grades
cross join {{ ref('int_grade_range') }}
group by all
