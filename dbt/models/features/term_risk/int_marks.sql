{{ config(materialized='view') }}

select
    totals.*,
    terms.is_regular,
    terms.regular_index,
    -- A mark is the GPA on the US scale, and elsewhere the average on the scale's own numbers.
    if(settings.marks_are_points, totals.term_gpa, coalesce(totals.term_average, totals.term_gpa)) as term_mark,
    if(settings.marks_are_points, totals.cumulative_gpa, coalesce(totals.cumulative_average, totals.cumulative_gpa))
        as cumulative_mark,
    coalesce(
        totals.credits_failed,
        if(totals.credits_earned > totals.credits_attempted, 0, totals.credits_attempted - totals.credits_earned)
    ) as credits_lost,
    case
        -- On other scales an official GPA may be an average on the scale's own numbers.
        when
            totals.term_gpa is not null and settings.direction > 0
            and (totals.official_term_gpa is null or settings.scale in ('us-letter', 'china-100'))
            then round(totals.term_gpa, 6) < settings.poor_gpa
        when not settings.marks_are_points
            then credits_lost / nullif(totals.credits_attempted, 0) >= settings.poor_failed_share
    end as is_poor
from {{ ref('int_term_totals') }} as totals
cross join {{ ref('stg_settings') }} as settings
inner join {{ ref('int_terms') }} as terms on totals.term_index = terms.term_index
where totals.is_enrolled
