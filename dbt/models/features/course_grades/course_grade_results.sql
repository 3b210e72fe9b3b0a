{{ config(materialized='view') }}

{# The strengths forget results older than this many days before the latest. #}
{% set remembered_days = 8 * 366 %}

with terms as (
    select * from {{ ref('int_forecast_terms') }}
    where gives_labels
    qualify gives_examples or max(period) over () - period < {{ remembered_days }}
)

select
    takings.student,
    takings.same_as,
    terms.period,
    takings.known,
    takings.merit,
    takings.failed,
    hash(takings.student_id, takings.career, takings.same_as, takings.merit, takings.failed, interim.grade)
        as fingerprint
from {{ ref('int_takings') }} as takings
inner join terms using (term_index)
left join {{ ref('int_interim_grades') }} as interim using (transcript, course_id)
where takings.failed is not null
