with latest as (
    select takings.transcript, takings.term_index, takings.course_id, takings.same_as, interim.grade
    from {{ ref('int_interim_grade_versions') }} as interim
    inner join {{ ref('int_forecast_terms') }} using (term)
    inner join {{ ref('int_takings') }} as takings using (student_id, term_index, course_id)
    cross join {{ ref('int_as_of') }} as run
    where
        interim.grade is not null
        and coalesce(interim.career, takings.career) = takings.career
        and interim.known_on <= run.as_of and run.as_of < coalesce(interim.dropped_on, 'infinity')
        -- One entered with the final grade or after it would teach the model that interim grades are never wrong.
        and (takings.awaits_grade or interim.known_on < takings.graded_on)
    qualify
        row_number() over (
            partition by takings.transcript, takings.course_id
            order by interim.known_on desc, interim.delivery desc, interim.line desc
        ) = 1
),

read_on_scale as (
    select
        latest.*,
        scale.points,
        if(scale.grade is null and settings.pass_mark is not null, try_cast(latest.grade as double), scale.score)
            as score,
        case
            when scale.outcome in ('passed', 'failed') then scale.outcome = 'failed'
            when scale.grade is null
                then settings.direction * (try_cast(latest.grade as double) - settings.pass_mark) < 0
        end as interim_failed
    from latest
    cross join {{ ref('stg_settings') }} as settings
    left join {{ ref('int_grade_scale') }} as scale on latest.grade = scale.grade
),

compared as (
    select
        read_on_scale.*,
        {{ merit('read_on_scale', 'scale') }} as interim_merit,
        (interim_merit - avg(interim_merit) over class)::decimal(9, 6) as interim_deviation
    from read_on_scale
    cross join {{ ref('int_grade_range') }} as scale
    where read_on_scale.interim_failed is not null
    window class as (partition by read_on_scale.same_as, read_on_scale.term_index)
)

select
    transcript,
    course_id,
    grade,
    interim_failed,
    interim_merit,
    interim_deviation,
    (sum(interim_deviation) over student - coalesce(interim_deviation, 0)) / count(*) over student
        as other_interim_deviation
from compared
window student as (partition by transcript)
