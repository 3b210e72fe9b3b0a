with terms as (
    select term_index from {{ ref('int_forecast_terms') }}
    where has_matrices
    qualify is_open or term_index = max(term_index) over ()
),

wanted as (
    select distinct career, program, transcript, predecessor_id as course_id, merit, grade is not null as is_known
    from {{ ref('int_predecessor_grades') }} semi join terms using (term_index)
),

-- Each student of a programme informs by their fullest transcript.
donors as (
    select career, program, max(transcript) as transcript from {{ ref('int_study_terms') }}
    where is_described
    group by student, career, program
    union
    select career, program, transcript from wanted
),

others as (
    select donors.*, known.same_as as course_id, arg_max(known.merit, known.try - known.merit / 2) as merit
    from donors
    inner join {{ ref('int_known_grades') }} as known on donors.transcript = known.transcript
    group by all
),

cells as (
    -- A pass without a number is no gap.
    select * exclude (is_known), merit is not null or not is_known as is_wanted from wanted
    union all by name
    select *, false as is_wanted from others
    semi join wanted as same_column using (career, program, course_id)
    anti join wanted as same_cell using (transcript, course_id)
)

select
    (dense_rank() over (order by career, program))::integer as program,
    transcript,
    course_id,
    merit::float as merit,
    is_wanted
from cells
