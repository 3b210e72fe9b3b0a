with terms as (
    select * from {{ ref('int_terms') }}
    where is_regular and is_finished
),

continuing as (
    select student_id, career, regular_index from {{ ref('int_enrolments') }}
    where is_regular
),

coming as (
    select student_id, career, regular_index - 1 as regular_index from {{ ref('int_enrolments') }}
    where is_regular
),

everyone as (
    select
        student_id,
        career,
        terms.term,
        terms.term_index,
        regular_index,
        terms.is_latest,
        terms.features_on,
        continuing.student_id is not null as is_continuing,
        coming.student_id is not null as is_coming
    from continuing
    full join coming using (student_id, career, regular_index)
    inner join terms using (regular_index)
),

-- Past terms keep those who completed in the summer after, as a run at the end of spring would have had them.
completed as (
    select everyone.student_id, everyone.career, everyone.term_index
    from everyone
    inner join {{ ref('int_completions') }} as completions using (student_id, career)
    inner join {{ ref('int_students') }} as students using (student_id, career)
    where
        if(
            everyone.is_latest,
            students.status = 'completed',
            completions.term_index = everyone.term_index and completions.known_on <= everyone.features_on
        )
)

select * exclude (is_coming) from everyone
anti join completed using (student_id, career, term_index)
