{{ config(materialized='by_term') }}

with makeups as (
    select * from {{ same_terms('int_sittings') }}
    where sitting = 'makeup'
),

-- A make-up often has a section of its own, or none, and often lists no credits.
matched as (
    select
        makeups.* replace (
            coalesce(sat.section, makeups.section) as section,
            coalesce(nullif(makeups.credits, 0), sat.credits, makeups.credits) as credits
        ),
        coalesce(sat.sitting = 'retake', false) as is_retake,
        -- A deferred exam is a first try, and is not capped.
        if(sat.outcome = 'pending', null, settings.makeup_cap) as cap,
        settings.direction,
        settings.pass_mark is null as caps_points
    from makeups
    cross join {{ ref('stg_settings') }} as settings
    left join {{ same_terms('int_sittings') }} as sat
        on
            makeups.student_id = sat.student_id
            and makeups.career = sat.career
            and makeups.term = sat.term
            and makeups.course_id = sat.course_id
            and sat.sitting != 'makeup'
    qualify
        row_number() over (
            partition by makeups.delivery, makeups.line, makeups.student_id, makeups.term, makeups.course_id
            order by
                sat.outcome = 'passed' asc, sat.section = makeups.section desc, sat.section asc,
                sat.delivery desc, sat.line desc
        ) = 1
)

select
    * exclude (cap, direction, caps_points) replace (
        if(direction * (score - cap) > 0, cap, score)::decimal(9, 4) as score,
        if(caps_points and points > cap, cap, points)::decimal(9, 4) as points
    )
from matched
