{# Curricula change, so only this many days of registrations count. #}
{% set remembered_days = 6 * 366 %}
{% set fewest_students = 5 %}

with windows as (
    select terms.term_index as as_of_index, earlier.term_index
    from {{ ref('int_forecast_terms') }} as terms
    inner join {{ ref('int_forecast_terms') }} as earlier
        on terms.term_index >= earlier.term_index and terms.start_date - earlier.start_date < {{ remembered_days }}
    where terms.has_matrices
),

takers_by_term as (
    select term_index, career, program, study_term, same_as, count(*) as students from {{ ref('int_takings') }}
    group by all
),

takers as (
    select windows.as_of_index, career, program, study_term, same_as, sum(students)::integer as students
    from takers_by_term inner join windows using (term_index)
    group by all
),

-- A short term belongs to the term of study before it, and must not count its students twice.
cohorts as (
    select windows.as_of_index, career, program, study_term, count(distinct student) as students
    from {{ ref('int_study_terms') }} inner join windows using (term_index)
    group by all
),

usual as (
    select
        as_of_index,
        career,
        program,
        same_as,
        arg_max(study_term, (students, study_term)) as study_term,
        max(students) as students
    from takers
    group by all
)

select
    usual.* exclude (as_of_index),
    as_of_index as term_index,
    {{ matrix('usual') }} as matrix,
    least(usual.students / cohorts.students, 1) as share,
    share >= settings.popular_share and usual.students >= {{ fewest_students }} as is_popular
from usual
inner join cohorts using (as_of_index, career, program, study_term)
cross join {{ ref('stg_settings') }} as settings
