with recursive described_in_grades as (
    select course_id, max(title) as title, max(category) as category from {{ ref('stg_grades') }}
    group by all
),

-- Each course with every course that `same_as` leads to, however many times it was renumbered.
chains (course_id, successor) as (
    select course_id, course_id as successor from {{ ref('stg_courses') }}
    union
    select chains.course_id, courses.same_as
    from chains
    inner join {{ ref('stg_courses') }} as courses on chains.successor = courses.course_id
    where courses.same_as is not null
),

chain_ends as (
    select
        chains.course_id,
        -- Two courses that name each other have no end, and take the first code of their ring.
        coalesce(
            min(chains.successor) filter (courses.same_as is null),
            min(chains.successor) filter (rings.course_id is not null)
        ) as same_as
    from chains
    left join {{ ref('stg_courses') }} as courses on chains.successor = courses.course_id
    left join chains as rings on courses.same_as = rings.course_id and chains.successor = rings.successor
    group by all
)

select
    course_id,
    coalesce(courses.title, described_in_grades.title) as title,
    courses.credits,
    coalesce(courses.category, described_in_grades.category) as category,
    courses.dimension,
    coalesce(chain_ends.same_as, course_id) as same_as
from {{ ref('stg_courses') }} as courses
full join described_in_grades using (course_id)
left join chain_ends using (course_id)
