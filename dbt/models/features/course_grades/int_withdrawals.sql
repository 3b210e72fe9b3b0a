select student_id, career, term, course_id from {{ ref('int_registrations') }}
where withdrawn_on is not null and coalesce(outcome, 'pending') = 'pending'
