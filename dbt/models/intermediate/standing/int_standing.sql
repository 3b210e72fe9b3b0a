with breaches as (
    select
        figures.*,
        rules.* exclude (career, term_index),
        not figures.has_partial_history as is_whole,
        (is_whole or figures.official_cumulative_gpa is not null)
        and figures.best_gpa < rules.minimum_gpa as has_low_gpa,
        is_whole and settings.direction * (figures.best_average - rules.minimum_average) < 0 as has_poor_average,
        is_whole
        and {{ rounded('figures.best_pace', "if(rules.pace_rounding = 'nearest', 2, 9)", "'nearest'") }}
        < rules.minimum_pace as has_slow_pace,
        is_whole and figures.ends_first_year
        and figures.cumulative_credits + figures.awaited_credits < rules.first_year_credits as has_short_first_year,
        if(is_whole, list_count(list_filter(
            rules.failed_credit_limits, lambda credits: figures.failed_credits >= credits
        )), 0) as failed_severity,
        -- Where settings do not say what an official standing means, its usual words do.
        coalesce(settings.standing_levels[lower(figures.official_standing)], case
            when regexp_matches(figures.official_standing, '(?i)not (in )?good') then 'orange'
            when regexp_matches(figures.official_standing, '(?i)good|clear|honou?r|s list|remov|\boff\b') then 'none'
            when regexp_matches(figures.official_standing, '(?i)suspen|dismiss|disqualif') then 'red'
            when regexp_matches(figures.official_standing, '(?i)probation') then 'orange'
            when regexp_matches(figures.official_standing, '(?i)warning|notice|alert') then 'yellow'
        end) as official_level
    from {{ ref('int_standing_figures') }} as figures
    cross join {{ ref('stg_settings') }} as settings
    left join {{ ref('int_standing_rules') }} as rules
        on figures.career = rules.career and figures.term_index = rules.term_index
),

judged as (
    select
        *,
        coalesce(has_low_gpa or has_poor_average, false) as is_below,
        is_below and last_value(if(is_regular, is_below, null) ignore nulls) over (
            partition by student_id, career order by term_index rows between unbounded preceding and 1 preceding
        ) and is_regular as is_below_again,
        greatest(
            case when is_below_again or has_short_first_year then 3 when is_below then 2 when has_slow_pace then 1 end,
            nullif(failed_severity, 0)
        ) as own_severity
    from breaches
)

select
    student_id,
    career,
    term_index,
    if(is_finished, {{ level('own_severity') }}, null) as own_level,
    official_level,
    if(is_finished, nullif(coalesce(official_level, own_level), 'none'), null) as level,
    case
        when not is_finished then null
        when own_severity > 1 then 'probation'
        when own_severity = 1 then 'warning'
        when (is_whole or official_cumulative_gpa is not null) and awaited_credits = 0 then 'good'
    end as own_standing,
    if(level is null, null, concat_ws(
        '; ',
        if(official_level is not null, 'official standing is ' || official_standing, null),
        if(has_low_gpa, printf(
            'cumulative GPA of %.2f%s is under %.2f%s',
            least(cumulative_gpa, minimum_gpa - 0.01),
            if(is_estimated, ' (estimated from term totals)', ''),
            minimum_gpa,
            if(is_below_again, ' for a second term', '')
        ), null),
        if(has_poor_average, printf(
            'cumulative average of %.2f does not reach %g', cumulative_average, minimum_average
        ), null),
        if(has_slow_pace, printf(
            'earned %g of %g credits attempted, under %g%%',
            earned_to_date::double, attempted_to_date::double, 100 * minimum_pace
        ), null),
        if(failed_severity > 0, printf('%g failed credits are not yet made good', failed_credits::double), null),
        if(has_short_first_year, printf(
            'earned %g credits in the first year, under %g', cumulative_credits::double, first_year_credits
        ), null)
    )) as reasons
from judged
