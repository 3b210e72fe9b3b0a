{% set course = 'is_as_then, student_id, career, same_as' %}
{% set totals = ['gpa_credits', 'quality_points', 'scored_credits', 'scored_points', 'earned', 'failed'] %}

with attempts as (
    select
        {{ course }},
        from_index,
        to_index,
        2 * term_index + is_retake::integer as try,
        repeat_flag,
        if(points is not null, credits, 0) as gpa_credits,
        coalesce(points * credits, 0) as quality_points,
        if(score is not null, credits, 0) as scored_credits,
        coalesce(score * credits, 0) as scored_points,
        if(outcome != 'failed' and repeat_flag is distinct from 'gpa_only', credits, 0) as earned,
        if(outcome = 'failed', credits, 0) as failed,
        outcome,
        grade_value
    from {{ ref('int_attempt_views') }}
    where outcome in ('passed', 'failed', 'transfer')
),

-- A course taken once simply counts, and needs none of the work below.
repeated as (
    select {{ course }}, max(try) as last_try from attempts
    group by all
    having count(*) > 1 or bool_or(to_index is not null or repeat_flag = 'exclude')
),

moments as (
    select distinct {{ course }}, repeated.last_try, unnest([attempts.from_index, attempts.to_index]) as moment
    from attempts inner join repeated using ({{ course }})
),

-- Sections of one course in one term, such as a lecture and its lab, are one try.
tries as (
    select
        {{ course }},
        moments.moment,
        moments.last_try,
        attempts.try,
        attempts.repeat_flag,
        {% for total in totals %}
            sum(attempts.{{ total }}) as {{ total }},
        {% endfor %}
        bool_and(attempts.outcome != 'failed') as is_passed,
        bool_and(attempts.outcome = 'transfer') as is_transfer,
        avg(attempts.grade_value) as grade_value
    from moments
    inner join attempts using ({{ course }})
    where moments.moment >= attempts.from_index and moments.moment < coalesce(attempts.to_index, moments.moment + 1)
    group by all
),

judged as (
    select
        tries.*,
        case
            -- The student system's flag outranks our policy, but an excluded try counted until it was repeated.
            when
                tries.repeat_flag = 'exclude'
                then tries.try = max(tries.try) over course and tries.try < tries.last_try
            when tries.repeat_flag in ('include', 'gpa_only') or settings.repeats = 'all' then true
            else rank() over (
                partition by {{ course }}, tries.moment
                order by
                    tries.repeat_flag is not distinct from 'exclude',
                    tries.is_transfer,
                    if(settings.repeats = 'highest', tries.is_passed, null) desc,
                    if(settings.repeats = 'highest', settings.direction * tries.grade_value, null) desc nulls last,
                    if(settings.repeats = 'first', tries.try, -tries.try)
            ) = 1
        end as is_counted
    from tries cross join {{ ref('stg_settings') }} as settings
    window course as (partition by {{ course }}, tries.moment)
),

states as (
    select
        {{ course }},
        moment,
        {% for total in totals[:4] %}
            sum({{ total }}) filter (is_counted) as {{ total }},
        {% endfor %}
        greatest(max(earned), sum(earned) filter (repeat_flag = 'include')) as earned,
        if(bool_or(is_passed), 0, arg_max(failed, (try, failed))) as failed
    from judged
    group by all
),

changes as (
    select
        is_as_then, student_id, career, from_index as term_index, {{ totals | join(', ') }}
    from attempts anti join repeated using ({{ course }})
    union all
    select
        is_as_then,
        student_id,
        career,
        moment,
    {% for total in totals %}
        coalesce(states.{{ total }}, 0) - coalesce(lag(states.{{ total }}) over in_order, 0)
        {{- ',' if not loop.last }}
    {% endfor %}
    from moments
    left join states using ({{ course }}, moment)
    where moment is not null
    window in_order as (partition by {{ course }} order by moment)
)

select
    is_as_then,
    student_id,
    career,
    term_index,
{% for total in totals %}
    sum({{ total }}) as {{ total }}{{ ',' if not loop.last }}
{% endfor %}
from changes
group by all
