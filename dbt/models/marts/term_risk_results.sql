with first_said as (
    select * from {{ source('record', 'term_risk') }}
    qualify run_id = min(run_id) over (partition by student_id, career, term, target)
),

warned as (
    select distinct student_id, career, term, kind as target, true as was_warned from {{ ref('warning_history') }}
    where status != 'resolved'
),

scored as (
    select
        term,
        target,
        first_said.population,
        first_said.model_id,
        first_said.probability::decimal(7, 6) as probability,
        labels.happened::integer as happened,
        coalesce(warned.was_warned, false) as was_warned,
        -- Tied risks share their mean rank.
        (rank() over by_risk + count(*) over by_risk) / 2 as risk_rank
    from first_said
    inner join {{ ref('int_term_risk_labels') }} as labels using (student_id, career, term, target)
    left join warned using (student_id, career, term, target)
    window by_risk as (partition by term, target, first_said.population order by first_said.probability)
),

figures as (
    select
        term,
        target,
        population,
        min(model_id) as model_id,
        count(*) as outcomes,
        sum(happened)::integer as cases,
        round(avg(probability), 6) as expected_rate,
        round(avg(happened), 6) as actual_rate,
        round(
            (sum(risk_rank * happened) - cases::double * (cases + 1) / 2) / nullif(cases * (outcomes - cases), 0), 6
        ) as auc,
        round(avg((probability - happened) * (probability - happened)), 6) as brier,
        count(*) filter (was_warned) as warned,
        count(*) filter (was_warned and happened = 1) as found
    from scored
    group by all
    having count(*) >= {{ smallest_group() }}
)

select
    figures.*,
    backtests.auc as backtest_auc,
    -- Three standard errors: an upper bound on the AUC's, and the rate's as a binomial.
    coalesce(
        backtests.auc - figures.auc > 3 * sqrt(backtests.auc * (1 - backtests.auc) / figures.cases)
        or abs(figures.actual_rate - figures.expected_rate)
        > 3 * sqrt(figures.expected_rate * (1 - figures.expected_rate) / figures.outcomes),
        false
    ) as has_drifted
from figures
left join {{ ref('backtests') }} as backtests
    on
        figures.model_id = backtests.model_id
        and backtests.term is null and backtests.part = 'all' and backtests.candidate = 'blend'
order by all
