create temp view model_cards as
with tested as (
    select model_id, list(backtests order by auc desc nulls last, rmse, candidate) as candidates from backtests
    where term is null and part = 'all' and outcomes >= 10
    group by all
),

parts as (
    select blend.model_id, list({ 'blend': blend, 'rule': rule } order by length(blend.part), blend.part) as parts
    from backtests as blend inner join backtests as rule using (model_id, part)
    where
        blend.candidate = 'blend' and rule.candidate = 'rule' and blend.term is null and rule.term is null
        and blend.part != 'all' and blend.outcomes >= 10
    group by all
),

calibrated as (
    select model_id, list([expected_rate, actual_rate] order by tenth) as tenths from calibration
    group by all
),

outcomes as (
    select term, target, population, actual_rate, expected_rate, auc, warned, found, has_drifted from term_risk_results
    where outcomes >= 10
    union all by name
    select * exclude (kind, outcomes), kind as target, 'all' as population from course_warning_results
),

results as (
    select target, population, arg_max(outcomes, term_index) as result from outcomes inner join terms using (term)
    group by all
),

levels as (
    select thresholds.kind as target, arg_max(thresholds, term_index) as levels
    from thresholds inner join terms using (term)
    group by all
)

select models.*, candidates, parts, tenths, result, levels
from models
left join tested using (model_id)
left join parts using (model_id)
left join calibrated using (model_id)
left join results using (target, population)
left join levels using (target)
where is_current
order by
    list_position(['poor_term', 'leaves', 'course_grade', 'does_not_pass', 'goes_silent'], target) nulls last,
    population;

create temp view fairness_groups as
select
    target, attribute, group_name,
    told(max(students)) as students,
    map(list(measure), list(fairness)) as measures,
    bool_or(is_gap) as has_gap
from fairness
group by all
order by attribute, group_name;
