with placed as (
    select segments.*, terms.regular_index
    from {{ ref('int_segments') }} as segments
    inner join {{ ref('int_terms') }} as terms using (term)
),

terms as (
    select term, regular_index, max(segment_count) as segment_count, bool_or(is_backfilled) as is_backfilled
    from placed
    group by all
),

-- A change in the number of segments starts them afresh, so no move crosses it.
steps as (
    select
        earlier.term as from_term,
        later.term,
        later.regular_index,
        earlier.is_backfilled or later.is_backfilled as is_backfilled
    from terms as earlier
    inner join terms as later
        on earlier.regular_index + 1 = later.regular_index and earlier.segment_count = later.segment_count
),

moves as (
    select
        coalesce(later.regular_index, earlier.regular_index + 1) as regular_index,
        earlier.segment as from_segment,
        later.segment as to_segment,
        count(*) as students
    from placed as earlier
    full join placed as later
        on
            earlier.student_id = later.student_id
            and earlier.career = later.career
            and earlier.regular_index + 1 = later.regular_index
    group by all
)

select steps.from_term, steps.term, moves.from_segment, moves.to_segment, moves.students, steps.is_backfilled
from moves
inner join steps using (regular_index)
where moves.students >= {{ smallest_group() }}
order by steps.regular_index, moves.from_segment, moves.to_segment
