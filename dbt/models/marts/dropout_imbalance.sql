with weeks as (
    select
        terms.term,
        weekly.week,
        weekly.goes_silent,
        if(terms.is_finished, registrations.does_not_pass, null) as does_not_pass
    from {{ ref('int_weekly_silence') }} as weekly
    inner join {{ ref('int_tracked_registrations') }} as registrations using (registration_key)
    inner join {{ ref('int_terms') }} as terms on weekly.term_index = terms.term_index
),

counted as (
    {% for target in ['does_not_pass', 'goes_silent'] %}
        select
            term,
            week,
            '{{ target }}' as target,
            count({{ target }})::integer as outcomes,
            count(*) filter ({{ target }})::integer as dropouts
        from weeks
        group by all
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    *,
    round((outcomes - dropouts) / nullif(dropouts, 0), 4) as imbalance_ratio
from counted
where outcomes >= {{ smallest_group() }}
order by all
