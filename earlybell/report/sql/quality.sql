create temp view quality as
select
    (select count(*) from rejected_rows) as rejected,
    (select count(*) from reconciliation) as differences,
    (select count(*) from student_terms where is_official) as official,
    (select count(*) from loads) as deliveries,
    (select count(distinct student_id) from student_terms where has_partial_history and not is_official) as partial,
    (
        select count(*) from runs
        where status != 'published' and run_id > coalesce((
            select max(earlier.run_id) from runs as earlier cross join today
            where earlier.status = 'published' and earlier.run_id < today.run_id
        ), 0)
    ) as stopped,
    (select list(term order by term_index) from terms cross join today where end_date < as_of and not is_finished
        and term in (select term from student_terms)) as provisional,
    (select count(*) from input_drift inner join terms using (term) where is_latest) as watched,
    (
        select list(input order by shift desc) from input_drift inner join terms using (term)
        where is_latest and has_drifted
    ) as drifted,
    (select max(activity_through) from dropout_risk semi join registrations using (term)) as activity_through;

create temp view loaded_kinds as
select
    kind,
    count(*) as deliveries,
    max(delivered_on) as delivered_on,
    sum(rows_loaded) as rows_loaded,
    sum(rows_rejected) as rows_rejected
from loads
where not is_unloaded
group by all
order by kind;
