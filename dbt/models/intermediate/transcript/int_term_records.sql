with views as (
    select
        views.is_as_then,
        terms.term_index,
        least(if(views.is_as_then, terms.features_on, null), run.as_of) as seen_on
    from {{ ref('int_terms') }} as terms
    cross join {{ ref('int_as_of') }} as run
    cross join (values (false), (true)) as views (is_as_then)
)

select views.is_as_then, records.*
from {{ ref('int_term_record_versions') }} as records
inner join views on records.term_index = views.term_index
where records.known_on <= views.seen_on and views.seen_on < coalesce(records.dropped_on, 'infinity')
qualify
    row_number() over (
        partition by views.is_as_then, records.student_id, records.career, records.term_index
        order by records.has_result desc, records.known_on desc, records.delivery desc
    ) = 1
