{{ config(materialized='by_term') }}

select
    student_id,
    career,
    term_index,
    max(program) as program,
    sum(credits::decimal(8, 3)) filter (coalesce(withdrawn_on >= start_date, true)) as credits,
    count(*) as courses,
    count(*) filter (outcome = 'withdrawn') as withdrawals,
    bool_or(coalesce(outcome, 'pending') = 'pending') as awaits_grade
from {{ same_terms('int_registrations') }}
where outcome is distinct from 'transfer'
group by all
