{# A course is called hard from this share of failures, once this many have taken it. #}
{% set hard_fail_rate = 0.15 %}
{% set fewest_grades = 20 %}

with registrations as (
    select * from {{ ref('course_grade_features') }}
    anti join {{ ref('int_withdrawals') }} using (student_id, career, term, course_id)
    where is_open and awaits_grade
),

earlier_fails as (
    select known.transcript, known.same_as, arg_max(terms.term, known.try) as term
    from {{ ref('int_known_grades') }} as known
    semi join registrations using (transcript, same_as)
    inner join {{ ref('int_calendar') }} as terms using (term_index)
    where known.failed
    group by all
)

select
    'course_grade' as kind,
    student_id,
    career,
    registrations.term,
    course_id,
    if(interim.interim_failed, 'orange', null) as level,
    forecasts.fail_probability as probability,
    forecasts.model_id,
    case
        when not (models.beats_base_rate or forecasts.uses_interim or interim.interim_failed is true)
            then 'not enough information'
    end as ruled_out_because,
    coalesce(nullif(concat_ws(
        '; ',
        case
            when interim.interim_failed then 'failing at mid-term, with ' || interim.grade
            when forecasts.uses_interim and interim.interim_deviation < 0
                then interim.grade || ' at mid-term, below the class'
        end,
        'failed this course in ' || earlier_fails.term,
        'failed or behind the class in courses that bear on it: ' || weak.grades,
        case
            when weak.grades is null and registrations.mean_deviation < 0 then 'earlier grades are below classmates'''
            when registrations.grades_known = 0 and forecasts.model_id is not null then 'no earlier grades are on file'
        end,
        if(
            registrations.course_fail_rate >= {{ hard_fail_rate }}
            and registrations.course_grades >= {{ fewest_grades }},
            format('{:.0f}% of earlier students failed this course', 100 * registrations.course_fail_rate),
            null
        ),
        if(
            forecasts.is_predictable,
            format(
                'forecast {:.1f}, likely between {:.1f} and {:.1f}',
                forecasts.predicted_grade, forecasts.lower_grade, forecasts.upper_grade
            ),
            null
        )
    ), ''), 'students with a record and course load like this one have often failed') as reasons
from registrations
left join {{ ref('grade_forecasts') }} as forecasts using (student_id, career, term, course_id)
left join {{ ref('models') }} as models on forecasts.model_id = models.model_id
left join {{ ref('int_interim_grades') }} as interim using (transcript, course_id)
left join {{ ref('int_weak_predecessors') }} as weak using (transcript, course_id)
left join earlier_fails using (transcript, same_as)
where forecasts.model_id is not null or interim.grade is not null
