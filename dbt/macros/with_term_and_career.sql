{# An export's rows with their term's place and end. A row that names no career takes the student's at the time. #}
{% macro with_term_and_career(export) -%}
select
    export.* replace (coalesce(export.career, careers.career, 'undergraduate') as career),
    calendar.term_index,
    calendar.end_date as term_end_date
from {{ same_terms(export) }} as export
inner join {{ same_terms('int_calendar') }} as calendar on export.term = calendar.term
left join {{ same_terms('int_careers') }} as careers
    on export.student_id = careers.student_id and calendar.term_index = careers.term_index
{%- endmacro %}
