select
    terms.term,
    places.career,
    places.program,
    places.study_term,
    places.same_as as course_id,
    if(places.students >= {{ smallest_group() }}, places.students, null) as students,
    if(places.students >= {{ smallest_group() }}, round(places.share, 4), null) as share
from {{ ref('int_course_places') }} as places
inner join {{ ref('int_forecast_terms') }} as terms on places.term_index = terms.term_index
where places.is_popular
order by all
