{{ config(materialized='view') }}

-- The first term whose features could have seen each day's news.
with first_seen as (
    select days.day, min(terms.term_index) as term_index
    from {{ ref('int_record_days') }} as days
    inner join {{ ref('int_terms') }} as terms on days.day <= terms.features_on
    group by all
),

spans as (
    select
        history.* exclude (valid_from, valid_to, after_term, until_after_term, delivery, file, line),
        greatest(began.term_index, history.term_index + history.after_term::integer) as from_index,
        case
            when history.valid_to is not null
                then greatest(ended.term_index, history.term_index + history.until_after_term::integer)
        end as to_index
    from {{ ref('int_grade_history') }} as history
    inner join first_seen as began on history.valid_from = began.day
    left join first_seen as ended on history.valid_to = ended.day
    where history.outcome is not null
)

select * from spans
where to_index is null or from_index < to_index
