with marks as (
    select
        *,
        if(is_regular, term_mark, null) as regular_mark,
        if(is_regular, credits_attempted::double, null) as regular_credits,
        term_mark - avg(term_mark) over (partition by term_index, career, program) as mark_over_program,
        count(*) over (partition by term_index, career, program) as program_size,
        program != lag(program) over to_date as has_changed_program,
        regular_index - max(regular_index) filter (is_regular) over earlier - is_regular::integer as terms_missed,
        cumulative_mark - lag(cumulative_mark) over to_date as cumulative_change,
        -- Where the official average moves unlike the term's would make it, grades were failed or replaced unseen.
        cumulative_mark - lag(cumulative_mark) over to_date
        - (term_mark - lag(cumulative_mark) over to_date) * credits_attempted / nullif(attempted_to_date, 0)
            as unexplained_change,
        -- Each term weighs twice the one before.
        if(term_mark is null, null, 2 ** row_number() over to_date * coalesce(credits_attempted + 1, 1)) as recency
    from {{ ref('int_marks') }}
    where is_as_then
    window
        to_date as (partition by student_id, career order by term_index),
        earlier as (to_date rows between unbounded preceding and 1 preceding)
)

select
    student_id,
    career,
    term_index,
    regular_index,
    program,
    program_size,
    term_mark,
    cumulative_mark,
    last_value(regular_mark ignore nulls) over earlier as previous_mark,
    lag(regular_mark, 2 ignore nulls) over to_date as second_previous_mark,
    first_value(regular_mark ignore nulls) over to_date as first_mark,
    sum(term_mark * recency) over to_date / sum(recency) over to_date as recent_mark,
    avg(regular_mark) over to_date as mean_mark,
    min(regular_mark) over to_date as lowest_mark,
    max(regular_mark) over to_date as highest_mark,
    stddev_samp(regular_mark) over to_date as mark_spread,
    term_mark - previous_mark as mark_change,
    term_mark - cumulative_mark as mark_over_cumulative,
    cumulative_mark - mean_mark as cumulative_over_mean,
    cumulative_change,
    unexplained_change,
    mark_over_program,
    avg(mark_over_program) over to_date as mean_mark_over_program,
    lowest_grade::double as lowest_grade,
    highest_grade::double as highest_grade,
    count(*) filter (is_poor and is_regular) over to_date as poor_terms,
    credits_attempted::double as credits_attempted,
    credits_earned::double as credits_earned,
    credits_lost::double as credits_lost,
    credits_withdrawn::double as credits_withdrawn,
    credits_pending::double as credits_pending,
    failed_credits::double as failed_credits,
    (sum(credits_lost) over to_date)::double as credits_lost_to_date,
    pace,
    last_value(regular_credits ignore nulls) over earlier as previous_credits,
    regular_credits - previous_credits as credits_change,
    avg(regular_credits) over to_date as mean_credits,
    min(regular_credits) over to_date as fewest_credits,
    cumulative_credits::double as cumulative_credits,
    count(*) filter (is_regular) over to_date as terms_enrolled,
    terms_missed,
    coalesce(sum(terms_missed) over to_date, 0)::integer as terms_missed_to_date,
    count(*) filter (not is_regular) over to_date as short_terms,
    if(not lag(is_regular) over to_date, lag(credits_attempted) over to_date, 0)::double as short_term_credits,
    if(not lag(is_regular) over to_date, lag(term_mark) over to_date, null) as short_term_mark,
    count(*) filter (has_changed_program) over to_date as program_changes,
    regular_index - coalesce(
        max(regular_index) filter (has_changed_program) over to_date, min(regular_index) over to_date
    ) as terms_in_program
from marks
window
    to_date as (partition by student_id, career order by term_index),
    earlier as (to_date rows between unbounded preceding and 1 preceding)
