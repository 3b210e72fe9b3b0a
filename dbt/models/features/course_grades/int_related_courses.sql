{% set max_companions = 12 %}

-- Courses of one programme and term of study share their predecessors, so these are listed once for them all.
with stages as (
    select distinct term_index, career, program, study_term from {{ ref('int_course_places') }}
),

popular as materialized (
    select * from {{ ref('int_course_places') }}
    where is_popular
),

related as (
    select
        stages.*,
        popular.same_as as other_id,
        popular.study_term < stages.study_term as is_predecessor,
        row_number() over (
            partition by term_index, career, program, stages.study_term, is_predecessor
            order by popular.study_term desc, popular.share desc, popular.same_as asc
        ) - 1 as slot
    from stages
    inner join popular using (term_index, career, program)
    where popular.study_term <= stages.study_term
)

select related.* from related
cross join {{ ref('stg_settings') }} as settings
where related.slot < if(related.is_predecessor, settings.max_predecessors, {{ max_companions }})
