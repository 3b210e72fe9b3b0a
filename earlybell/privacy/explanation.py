"""All that a project holds on one student, as text."""

from collections.abc import Iterator
from datetime import date
from itertools import groupby
from pathlib import Path

import duckdb

from earlybell.database import literal, parquet_files
from earlybell.privacy.holdings import files_holding, is_student
from earlybell.project import Project
from earlybell.publishing import warehouse
from earlybell.record.batches import Batches, declared_tables
from earlybell.record.runs import Run, published_runs
from earlybell.refusal import Refusal

TERM_SOURCES = ("grades", "term_records")
COURSE_SOURCES = ("registrations", "interim_grades", "submissions", "activity")


def explanation(project: Project, student_id: str, on: date | None) -> Iterator[str]:
    with warehouse.reading(project.warehouse) as connection:
        delivered = files_holding(connection, project.record / "deliveries", student_id)
        if not delivered:
            raise Refusal(f"The project holds nothing on {student_id}. Check the id, with any leading zeros.")
        run, student = _run_on(project, on), is_student(student_id)
        yield f"Student {student_id}, as published by run {run.run_id}, as of {run.as_of}"
        yield from _warnings(connection, student, run, delivered)
        if on:
            yield from _as_it_stood(connection, project, student, run)
            return
        for table, columns in warehouse.described(connection).items():
            if "student_id" in columns:
                yield from _table(table, connection.sql(f"from {table} where {student}"))
        if tested := files_holding(connection, project.record / "tables" / "held_out", student_id):
            yield from _table("Backtested risks", connection.sql(f"from {parquet_files(tested)} where {student}"))
        for kind, paths in groupby(delivered, key=lambda path: path.parent.name):
            rows = connection.sql(f"from {parquet_files(list(paths))} where {student} order by delivery, line")
            yield from _table(f"Delivered {kind}, in every version", rows)


def _run_on(project: Project, on: date | None) -> Run:
    """The last run by the end of that day. For a day before any run, the last that was made as of it or earlier."""
    runs = published_runs(project)
    by_then = [run for run in runs if not on or run.started_at.astimezone().date() <= on]
    if found := by_then or [run for run in runs if on and run.as_of and run.as_of <= on]:
        return found[-1]
    raise Refusal(f"Nothing had been published by {on}. `earlybell run --as-of {on} --out DIR` rebuilds that day.")


def _warnings(connection: duckdb.DuckDBPyConnection, student: str, run: Run, delivered: list[Path]) -> Iterator[str]:
    warnings = connection.sql(f"""
        select warning, models from (
            from warning_history where {student} and run_id <= {run.run_id}
            qualify run_id = max(run_id) over (partition by warning_id)
        ) as warning
        left join models using (model_id) order by status = 'resolved', first_raised_on, kind, warning_id
    """).fetchall()
    yield "\nWarnings" if warnings else "\nNo warnings"
    for warning, model in warnings:
        about = " ".join(filter(None, [warning["kind"], warning["course_id"], warning["term"]]))
        yield f"  {warning['level']} {about}: {warning['status']}, first raised on {warning['first_raised_on']}"
        yield f"    why:    {warning['reasons']}"
        if warning["resolved_because"]:
            yield f"    ended:  {warning['resolved_because']}"
        if warning["threshold"] is None:
            yield f"    by:     a rule, under settings {warning['settings_id']}"
        else:
            yield f"    risk:   {warning['probability']:.1%}, where this level begins at {warning['threshold']:.1%}"
            yield "    by:     model {model_id} ({chosen}), trained through {trained_through}".format(**model)
        for file, lines in _sources(connection, student, warning["term"], warning["course_id"], delivered):
            yield f"    source: {file}, " + (
                f"lines {', '.join(map(str, lines))}"
                if len(lines) <= 12
                else f"{len(lines)} lines from {lines[0]} to {lines[-1]}"
            )


def _sources(
    connection: duckdb.DuckDBPyConnection, student: str, term: str, course_id: str | None, delivered: list[Path]
) -> Iterator[tuple[str, list[int]]]:
    """The student's results up to the warning's term and, for a warning about a course, their rows in that course."""
    place = f"select term_index from terms where term = {literal(term)}"
    earlier = f"term in (select term from terms where term_index <= ({place}))"
    scopes = dict.fromkeys(TERM_SOURCES, earlier)
    if course_id:
        scopes |= dict.fromkeys(COURSE_SOURCES, f"course_id = {literal(course_id)}")
    for kind, scope in scopes.items():
        if paths := [path for path in delivered if path.parent.name == kind and ".rejected" not in path.name]:
            yield from connection.sql(f"""
                select file, list(line order by line) from {parquet_files(paths)}
                where {student} and {scope} and delivery in (select delivery from loads where not is_unloaded)
                group by file, delivery order by delivery
            """).fetchall()


def _as_it_stood(connection: duckdb.DuckDBPyConnection, project: Project, student: str, run: Run) -> Iterator[str]:
    assert run.as_of
    stood = f"valid_from <= '{run.as_of}' and coalesce(valid_to > '{run.as_of}', true)"
    yield from _table("transcript", connection.sql(f"from transcript where {student} and {stood}"))
    for table, columns in declared_tables().items():
        if "student_id" in columns and "term" in columns and table != "warning_history":
            rows = f"""
                from ({Batches(project, run.as_of).query(table)}) where {student} and run_id <= {run.run_id}
                qualify run_id = max(run_id) over (partition by term) order by all
            """
            yield from _table(table, connection.sql(rows))


def _table(title: str, relation: duckdb.DuckDBPyRelation) -> Iterator[str]:
    """Every row in full, without the columns that are empty for this student."""
    columns = [
        [name, *("" if cell is None else " ".join(str(cell).split()) for cell in cells)]
        for name, *cells in zip(relation.columns, *relation.fetchall(), strict=True)
        if name != "student_id" and any(cell is not None for cell in cells)
    ]
    if columns:
        yield f"\n{title}"
        widths = [max(map(len, column)) for column in columns]
        for row in zip(*columns, strict=True):
            yield "  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
