{# What a warning is about. One about a course belongs to that registration; any other follows the student. #}
{% macro subject() -%}
    to_json([kind, student_id, career, course_id, if(course_id is null, null, term)])::varchar
{%- endmacro %}
