{# A gap is real if it is three standard errors wide, as many groups are compared, and large enough to matter. #}
{% set smallest_gap = 0.03 %}

with amounts as (
    unpivot (
        select
            target,
            student_id,
            is_warned::integer::decimal(7, 6) as warning_rate,
            if(happened, not is_warned, null)::integer::decimal(7, 6) as false_negative_rate,
            if(happened, null, is_warned)::integer::decimal(7, 6) as false_positive_rate,
            (probability - happened::integer)::decimal(7, 6) as calibration
        from {{ ref('int_held_out') }}
    )
    on warning_rate, false_negative_rate, false_positive_rate, calibration
    into name measure value amount
),

-- A student's several terms or weeks are not independent, so errors are those of a ratio over students.
-- Adding one to the squares keeps a group in which nothing happened from claiming certainty.
by_student as (
    select target, measure, student_id, sum(amount) as total, count(*) as outcomes from amounts
    group by all
),

sums as (
    select
        target,
        attribute,
        group_name,
        measure,
        count(*) as students,
        sum(outcomes) as all_outcomes,
        sum(total) as all_total,
        all_total / all_outcomes as value,
        (sum(total * total) - 2 * value * sum(total * outcomes) + value ** 2 * sum(outcomes * outcomes) + 1)
        / all_outcomes ** 2 as variance
    from by_student inner join {{ ref('int_audit_groups') }} using (student_id)
    group by target, attribute, group_name, measure
),

-- Small groups are left out of the others too, or subtraction would give them away.
compared as (
    select
        *,
        sum(all_outcomes) over attribute - all_outcomes as other_outcomes,
        (sum(all_total) over attribute - all_total) / nullif(other_outcomes, 0) as others,
        (sum(variance * all_outcomes ** 2) over attribute - variance * all_outcomes ** 2)
        / nullif(other_outcomes, 0) ** 2 as others_variance,
        -- A small group can look steadier than it is, so it is taken to vary at least as its students' peers do.
        greatest(variance, others_variance * (sum(students) over attribute - students) / students) as safe_variance
    from sums
    where students >= {{ smallest_group() }}
    window attribute as (partition by target, attribute, measure)
)

select
    target,
    attribute,
    group_name,
    measure,
    students,
    round(value, 4) as value,
    round(greatest(value - 1.96 * sqrt(variance), if(measure = 'calibration', -1, 0)), 4) as lower,
    round(least(value + 1.96 * sqrt(variance), 1), 4) as upper,
    round(others, 4) as others,
    coalesce(abs(value - others) > greatest(3 * sqrt(safe_variance + others_variance), {{ smallest_gap }}), false)
        as is_gap
from compared
order by all
