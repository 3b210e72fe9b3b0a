{{ config(materialized='by_term') }}

{% set attempt = 'student_id, career, term_index, course_id, section, is_retake' %}

with sittings as not materialized (
    select *, sitting = 'retake' as is_retake from {{ same_terms('int_sittings') }}
    where sitting != 'makeup'
    union all by name
    select * from {{ same_terms('int_makeups') }}
),

-- Most attempts have one row, and need none of the work below.
restated as (
    select {{ attempt }} from sittings
    group by all
    having count(*) > 1
),

versions as (
    select * from sittings semi join restated using ({{ attempt }})
),

moments as (
    select {{ attempt }}, known_on as valid_from, is_undated_makeup as after_term from versions
    union
    select {{ attempt }}, dropped_on, false from versions
    where dropped_on is not null
),

spans as (
    select
        *,
        lead(valid_from) over in_order as valid_to,
        coalesce(lead(after_term) over in_order, false) as until_after_term
    from moments
    window in_order as (partition by {{ attempt }} order by valid_from, after_term)
),

latest_of_each_sitting as (
    select versions.*, spans.valid_from, spans.valid_to, spans.after_term, spans.until_after_term
    from spans
    inner join versions using ({{ attempt }})
    where
        (versions.known_on, versions.is_undated_makeup) <= (spans.valid_from, spans.after_term)
        and spans.valid_from < coalesce(versions.dropped_on, 'infinity')
    qualify
        row_number() over (
            partition by {{ attempt }}, spans.valid_from, spans.after_term, versions.sitting
            order by
                versions.sequence desc nulls last, versions.known_on desc, versions.delivery desc, versions.line desc
        ) = 1
),

-- A make-up that was sat replaces the sitting before it, unless that one was a pass and it is not.
standing as (
    select * from latest_of_each_sitting
    qualify
        row_number() over (
            partition by {{ attempt }}, valid_from, after_term
            order by
                list_position(['passed', 'failed'], outcome) nulls last,
                outcome is null,
                sitting = 'makeup' desc
        ) = 1
),

history as (
    select * from standing
    union all by name
    select
        *,
        known_on as valid_from,
        dropped_on as valid_to,
        is_undated_makeup as after_term,
        false as until_after_term
    from sittings anti join restated using ({{ attempt }})
)

select
    history.* exclude (sequence, known_on, dropped_on, is_undated_makeup, is_void, valid_to, credits),
    coalesce(history.credits, 1) as credits,
    if(settings.marks_are_points, history.points, coalesce(history.score, history.points)) as grade_value,
    if(history.valid_to <= run.as_of, history.valid_to, null) as valid_to
from history
inner join {{ same_terms('int_records_as_of') }} as run on history.term_index = run.term_index
cross join {{ ref('stg_settings') }} as settings
where
    not history.is_void
    and history.valid_from <= run.as_of
    and history.valid_from <= coalesce(history.valid_to, 'infinity')
