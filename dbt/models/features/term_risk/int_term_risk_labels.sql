with terms as (
    select * from {{ ref('int_terms') }}
    where is_regular and is_finished
),

-- Degrees are often exported later than grades, and until they are, a graduate looks like a leaver.
degrees_through as (
    select max(term_index) as term_index from {{ ref('int_completions') }}
),

windows as (
    select
        terms.regular_index,
        terms.end_date,
        following.term_index as next_index,
        second.term_index as second_index,
        second.end_date as second_end_date,
        following.end_date as poor_term_known_on,
        if(second.term_index <= degrees_through.term_index, second.end_date, null) as leaves_known_on,
        terms.is_trainable and following.is_trainable as trains_poor_term,
        terms.is_trainable and following.is_trainable and second.is_trainable as trains_leaves
    from terms
    cross join degrees_through
    inner join terms as following on terms.regular_index + 1 = following.regular_index
    left join terms as second on terms.regular_index + 2 = second.regular_index
),

students as (
    select students.*, windows.* exclude (regular_index), marks.is_poor, marks.term_mark as next_mark
    from {{ ref('int_term_risk_students') }} as students
    inner join windows on students.regular_index = windows.regular_index
    left join {{ ref('int_marks') }} as marks
        on
            students.student_id = marks.student_id
            and students.career = marks.career
            and windows.next_index = marks.term_index
            and not marks.is_as_then
),

stays as (
    select student_id, career, term_index - 1 as after_index, term_index from {{ ref('int_enrolments') }}
    union all
    -- A degree of the term itself counts too, where it was recorded late.
    select student_id, career, term_index as after_index, term_index from {{ ref('int_completions') }}
),

labels as (
    select
        *,
        'poor_term' as target,
        is_poor as happened,
        poor_term_known_on as known_on,
        trains_poor_term as is_trainable
    from students
    where is_poor is not null
    union all by name
    select
        students.*,
        'leaves' as target,
        not exists (
            select 1 from stays
            where
                stays.student_id = students.student_id
                and stays.career = students.career
                and stays.after_index >= students.term_index
                and stays.term_index <= students.second_index
        ) as happened,
        students.leaves_known_on as known_on,
        students.trains_leaves as is_trainable
    from students
    where
        students.leaves_known_on is not null
        and not exists (
            select 1 from {{ ref('int_statuses') }} as statuses
            where
                statuses.student_id = students.student_id
                and statuses.status in ('leave', 'away', 'non_degree', 'deceased')
                and statuses.from_date <= students.second_end_date
                and coalesce(statuses.to_date, 'infinity') > students.end_date
        )
)

select student_id, career, term, term_index, is_continuing, target, happened, known_on, is_trainable, next_mark
from labels
