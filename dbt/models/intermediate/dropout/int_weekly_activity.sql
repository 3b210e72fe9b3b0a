{{ config(materialized='by_term') }}

{% set half_lives = {'presence': [3, 10, 30], 'effort': [7, 21]} %}

with wanted as (
    select * from {{ same_terms('int_dropout_days') }}
),

study_days as (
    {{ on_study_clock(same_terms('int_daily_activity')) }}
),

days as (
    select
        registration_key,
        study_day as day,
        sum(count) as events,
        max(event_types) as event_types,
        1 as presence,
        ln(1 + events) as effort,
        study_day - lag(study_day) over (partition by registration_key order by study_day) as gap
    from study_days semi join wanted using (term_index)
    group by registration_key, study_day
),

weeks as (
    select
        registration_key,
        greatest((day + 7) // 7, 0) as study_week,
        count(*)::double as days,
        sum(events) as events,
        sum(effort) as effort,
        sum(event_types::double) as event_types,
        {% for measure, lives in half_lives.items() %}{% for life in lives %}
            sum({{ measure }} * pow(2, day / {{ life }})) as {{ measure }}_{{ life }},
        {% endfor %}{% endfor %}
        sum((gap * gap)::double) as squared_gaps,
        max(gap) as longest_gap,
        min(day) as first_day,
        max(day) as last_day
    from days
    group by all
),

grid as (
    select
        term_index,
        registration_key,
        class_key,
        first_week,
        last_week,
        unnest(range(last_week + 1))::integer as study_week
    from {{ same_terms('int_tracked_registrations') }} semi join wanted using (term_index)
),

to_date as (
    select
        grid.*,
        coalesce(weeks.days, 0)::integer as active_days_7,
        coalesce(sum(weeks.days) over fortnight, 0)::integer as active_days_14,
        coalesce(sum(weeks.days) over month, 0)::integer as active_days_28,
        coalesce(sum(weeks.days) over so_far, 0)::integer as active_days,
        coalesce(first_value(weeks.days) over so_far, 0)::integer as active_days_before_start,
        (count(weeks.days) over so_far / (grid.study_week + 1))::float as active_weeks_share,
        ln(1 + coalesce(weeks.events, 0))::float as events_7,
        ln(1 + coalesce(sum(weeks.events) over month, 0))::float as events_28,
        ln(1 + coalesce(sum(weeks.events) over so_far, 0))::float as events,
        -- Sums in which a day counts half as much after each half-life.
        {% for measure, lives in half_lives.items() %}{% for life in lives %}
            coalesce(
                sum(weeks.{{ measure }}_{{ life }}) over so_far / pow(2, 7 * grid.study_week / {{ life }}), 0
            )::float as {{ measure }}_{{ life }},
        {% endfor %}{% endfor %}
        coalesce(sum(weeks.effort) over so_far / nullif(active_days, 0), 0)::float as visit_depth,
        coalesce(sum(weeks.event_types) over so_far / nullif(active_days, 0), 0)::float as visit_breadth,
        7 * grid.study_week - 1 - coalesce(last_value(weeks.last_day ignore nulls) over so_far, -1) as days_inactive,
        coalesce(first_value(weeks.first_day ignore nulls) over so_far, 7 * grid.study_week) as first_active_day,
        coalesce(last_value(weeks.last_day ignore nulls) over so_far - first_active_day, 0) as active_span,
        coalesce(max(weeks.longest_gap) over so_far, 0) as longest_gap,
        coalesce(sum(weeks.squared_gaps) over so_far / (1 + active_span), 0)::float as usual_gap
    from grid
    left join weeks using (registration_key, study_week)
    window
        so_far as (partition by grid.registration_key order by grid.study_week rows unbounded preceding),
        fortnight as (partition by grid.registration_key order by grid.study_week rows 1 preceding),
        month as (partition by grid.registration_key order by grid.study_week rows 3 preceding)
)

-- In a quiet week, activity stands as it did in the class's last ordinary one. Before the first, there is none.
select classes.week, to_date.* exclude (first_week, last_week, study_week)
from to_date
inner join {{ same_terms('int_class_weeks') }} as classes using (class_key, study_week)
semi join wanted on classes.term_index = wanted.term_index and classes.week_end = wanted.week_end
where to_date.study_week > 0 and classes.week between to_date.first_week and to_date.last_week
