{# Daily rows with a `study_day`. Quiet weeks are cut out of time, and what little one has counts towards the next. #}
{% macro on_study_clock(days) -%}
select days.*, days.day - 7 * coalesce(weeks.week - weeks.study_week - weeks.is_quiet::integer, 0) as study_day
from {{ days }} as days
inner join {{ same_terms('int_tracked_registrations') }} as registrations using (registration_key)
left join {{ same_terms('int_class_weeks') }} as weeks
    on registrations.class_key = weeks.class_key and (days.day + 7) // 7 = weeks.week
where days.day < 0 or weeks.week is not null
{%- endmacro %}
