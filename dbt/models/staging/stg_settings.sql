{{ config(materialized='table') }}

select
    settings ->> '$.scale.name' as scale,
    scale = 'us-letter' as marks_are_points,
    (settings ->> '$.scale.minimum')::double as minimum,
    (settings ->> '$.scale.maximum')::double as maximum,
    (settings ->> '$.scale.pass_mark')::double as pass_mark,
    if((settings ->> '$.scale.lower_is_better')::boolean, -1, 1) as direction,
    settings ->> '$.grading.repeats' as repeats,
    (settings ->> '$.grading.makeup_cap')::double as makeup_cap,
    (settings ->> '$.grading.decimals')::integer as decimals,
    settings ->> '$.grading.rounding' as rounding,
    (settings ->> '$.term_risk.poor_gpa')::double as poor_gpa,
    (settings ->> '$.term_risk.poor_failed_share')::double as poor_failed_share,
    (settings ->> '$.forecasts.popular_share')::double as popular_share,
    (settings ->> '$.forecasts.max_predecessors')::integer as max_predecessors,
    (settings ->> '$.dropout.inactive_days')::integer as inactive_days,
    (settings -> '$.students.predictors')::varchar[] as predictors,
    (settings -> '$.students.audit')::varchar[] as audit_columns,
    (settings -> '$.students.display')::varchar[] as display_columns,
    (settings -> '$.warnings.next_steps')::map (varchar, varchar) as next_steps,
    list_sum(map_values((settings -> '$.warnings.shares')::map (varchar, double))) as warned_share,
    (settings -> '$.standing.levels')::map (varchar, varchar) as standing_levels,
    (settings -> '$.dimensions.categories')::map (varchar, varchar) as category_dimensions,
    (settings -> '$.dimensions.prefixes')::map (varchar, varchar) as prefix_dimensions
from {{ source('raw', 'run') }}
