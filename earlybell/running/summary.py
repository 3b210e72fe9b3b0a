"""What a run tells its user at the end, read from the warehouse that it published."""

from collections.abc import Iterator, Sequence
from typing import get_args

import duckdb

from earlybell.project import Project
from earlybell.publishing.warehouse import reading
from earlybell.record.runs import HELD
from earlybell.settings.warnings import Level


def summary(project: Project, new_deliveries: Sequence[int]) -> list[str]:
    with reading(project.warehouse) as connection:
        return [
            *_held(connection),
            *_read(connection, new_deliveries),
            *_warned(connection),
            *_models(connection),
            *_dimensions(connection),
            *_doubts(connection),
            "",
            f"Report:    {project.report / 'index.html'}",
            f"Warehouse: {project.warehouse}",
            f"Parquet:   {project.parquet}",
        ]


def _held(connection: duckdb.DuckDBPyConnection) -> Iterator[str]:
    if connection.sql("select arg_max(status, run_id) from runs").fetchall() == [("held",)]:
        yield HELD


def _read(connection: duckdb.DuckDBPyConnection, new_deliveries: Sequence[int]) -> Iterator[str]:
    loads = connection.sql(f"""
        select kind, count(*), sum(rows_loaded), sum(rows_rejected) from loads
        where list_contains({list(new_deliveries)}::integer[], delivery) group by kind order by min(delivery)
    """).fetchall()
    yield "Read" if loads else "Read nothing new."
    for kind, files, loaded, rejected in loads:
        rejects = f", {rejected:,} rejected (see rejected_rows)" if rejected else ""
        yield f"  {kind:<15}{loaded:>11,} rows from {files} file{'s' * (files > 1)}{rejects}"


def _warned(connection: duckdb.DuckDBPyConnection) -> Iterator[str]:
    [(as_of, term)] = connection.sql(
        "select arg_max(as_of, run_id), (select term from terms where is_latest) from runs where status = 'published'"
    ).fetchall()
    counts = connection.sql(f"""
        with worst as (
            select kind, student_id, max(list_position({list(get_args(Level))}, level)) as severity
            from warnings where status != 'resolved' group by grouping sets ((kind, student_id), (student_id))
        )
        select coalesce(kind, 'any kind'), count_if(severity = 3), count_if(severity = 2), count_if(severity = 1)
        from worst group by kind order by kind != 'standing', kind
    """).fetchall()
    yield f"\nAs of {as_of}, " + (f"the latest finished term is {term}." if term else "no regular term is finished.")
    yield f"  {'Students warned':<16}{'red':>8}{'orange':>8}{'yellow':>8}" if counts else "  No student is warned."
    for kind, *levels in counts:
        yield f"  {kind:<16}" + "".join(f"{count:>8,}" for count in levels)


def _models(connection: duckdb.DuckDBPyConnection) -> Iterator[str]:
    yield "\nModels"
    for target, population, skipped, chosen, held_out_by, is_informed, blend, rule in connection.sql("""
        with overall as (from backtests where term is null and part = 'all')
        select models.target, models.population, skipped_because, chosen, held_out_by, beats_base_rate, blend, rule
        from models
        left join overall as blend on models.model_id = blend.model_id and blend.candidate = 'blend'
        left join overall as rule on models.model_id = rule.model_id and rule.candidate = 'rule'
        where models.is_current order by models.task != 'term_risk', models.task = 'segments', models.rowid
    """).fetchall():
        name = target if population in ("all", "continuing") else f"{target}, {population} students"
        if skipped:
            yield f"  {name}: skipped, as {skipped}"
        elif is_informed is False:
            yield f"  {name}: not enough information, as no model beat the base rate"
        else:
            yield f"  {name}: {chosen}"
            if blend and rule and (compared := _against_rule(blend, rule)):
                yield f"    on held-out {held_out_by}, {compared}"


def _against_rule(blend: dict[str, float], rule: dict[str, float]) -> str:
    said = []
    if blend["rmse"] is not None and rule["rmse"] is not None:
        said.append(f"RMSE {blend['rmse']:.2f} against the plain rule's {rule['rmse']:.2f}")
    if blend["auc"] is not None and rule["auc"] is not None:
        said.append(f"AUC {blend['auc']:.3f} against the plain rule's {rule['auc']:.3f}")
    if (more := blend["found_beyond_rule"]) is not None:
        said.append(
            f"{blend['warned']:,} warnings found {blend['found']:,.0f} of {blend['cases']:,} cases, "
            f"{abs(more):,.0f} {'more' if more >= 0 else 'fewer'} than the rule"
        )
    return "; ".join(said)


def _dimensions(connection: duckdb.DuckDBPyConnection) -> Iterator[str]:
    shares = connection.sql("""
        select dimension, sum(credits) / sum(sum(credits)) over () as share from grade_dimensions
        group by dimension qualify sum(sum(credits)) over () > 0 order by share desc, dimension
    """).fetchall()
    if shares:
        yield "\nCredits by grade dimension: " + ", ".join(f"{name} {share:.0%}" for name, share in shares)


def _doubts(connection: duckdb.DuckDBPyConnection) -> Iterator[str]:
    for (line,) in connection.sql("""
        select printf('\n%s after %s came true for %.1f%% of students, against %.1f%% expected, with AUC %.3f.%s',
            target, term, 100 * actual_rate, 100 * expected_rate, auc,
            if(has_drifted, ' That is worse than chance explains: see term_risk_results.', ''))
        from term_risk_results join terms using (term) where population = 'continuing' and auc is not null
        qualify term_index = max(term_index) over (partition by target)
        union all
        select '\nThese inputs have drifted (see input_drift): ' || string_agg(input, ', ' order by shift desc)
        from input_drift join terms using (term) where is_latest and has_drifted having count(*) > 0
        union all
        select format('\n{:,} figures differ from the official term records: see reconciliation.', count(*))
        from reconciliation having count(*) > 0
        union all
        select format('\n{:,} gaps between audit groups are larger than chance: see fairness.', count(*))
        from fairness where is_gap having count(*) > 0
        union all
        select format('\n{:,} students began before the first loaded term, so no standing is computed for them.',
            count(distinct student_id))
        from student_terms where has_partial_history and not is_official having count(*) > 0
    """).fetchall():
        yield line
