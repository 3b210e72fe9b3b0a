{{ config(materialized='by_term') }}

select term_index, registration_key, hand_ins.day, count(*)::float as count
from {{ same_terms('int_hand_ins') }} as hand_ins
inner join {{ same_terms('int_tracked_registrations') }} as registrations using (term_index, registration_key)
where registrations.first_day + hand_ins.day >= registrations.start_date - 28
group by all
