select
    rules.key::integer as rule_number,
    (rules.value ->> 'is_default')::boolean as is_default,
    lower(rules.value ->> 'career') as career,
    rules.value ->> 'from_term' as from_term,
    (rules.value ->> 'minimum_gpa')::double as minimum_gpa,
    (rules.value ->> 'minimum_average')::double as minimum_average,
    (rules.value ->> 'minimum_pace')::double as minimum_pace,
    rules.value ->> 'pace_rounding' as pace_rounding,
    (rules.value ->> 'failed_credits')::json::double[] as failed_credit_limits,
    (rules.value ->> 'first_year_credits')::double as first_year_credits
from {{ source('raw', 'run') }} as run, json_each(run.settings, '$.standing.rules') as rules
