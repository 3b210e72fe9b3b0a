"""The audited marts become the warehouse. Its copies then follow it: Parquet, the report and PostgreSQL."""

import json
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import duckdb

from earlybell import __version__
from earlybell.database import literal
from earlybell.fingerprints import code_fingerprint, fingerprint
from earlybell.intake import deliveries
from earlybell.intake.record import Record
from earlybell.memos import Memo
from earlybell.project import Project
from earlybell.publishing import digests, parquet_copy, postgres, warehouse
from earlybell.publishing.digests import Digests, but_runs
from earlybell.record.checksums import verify
from earlybell.record.runs import Run, now, runs, withdrawn_runs
from earlybell.settings import Settings

BULK = "transcript"
RUNS = {
    "run_id": ("integer", "The run's number, counted from 1."),
    "status": (
        "varchar",
        "published, refused, rolled_back, held if it left a rollback standing, or unfinished if it failed or was "
        "stopped.",
    ),
    "as_of": ("date", "The day as of which it used what was known."),
    "started_at": ("timestamp", "When it started, in UTC."),
    "ended_at": ("timestamp", "When it ended, in UTC."),
    "version": ("varchar", "The version of Earlybell that ran."),
}
RUNS_COMMENTS = {"": "A row per run."} | {name: meaning for name, (_, meaning) in RUNS.items()}


def publish(project: Project, settings: Settings, run: Run, as_of: date) -> None:
    parquet_copy.require_room(project)
    inputs = inputs_of(project, settings)
    # A scheduled run must not bring back, unasked, what a user has just taken down.
    is_held = any(
        bad.inputs == inputs and run.given_as_of in (None, bad.as_of) for bad in withdrawn_runs(project)
    ) and bool(digests.of_warehouse(project, project.previous_warehouse))
    status = "held" if is_held else "published"
    ended = run.model_copy(update={"status": status, "ended_at": now(), "as_of": as_of, "inputs": inputs})
    log = [*(other for other in runs(project) if other.run_id != run.run_id), ended]
    if is_held:
        restore_previous(project, settings, log)
    else:
        _publish_marts(project, settings, log, as_of)
    ended.save(project)
    Memo.of_sound_cache(project).keep(True)
    update_files(project, settings)
    postgres.update(project, settings)


def inputs_of(project: Project, settings: Settings) -> str:
    delivered = [(delivery.number, delivery.stored_as) for delivery in deliveries(project)]
    return fingerprint(delivered, settings.model_dump(exclude={"publishing"}), __version__)


def restore_previous(project: Project, settings: Settings, log: Sequence[Run]) -> None:
    wanted = but_runs(digests.of_warehouse(project, project.previous_warehouse))
    with warehouse.reading(project.previous_warehouse) as connection:
        descriptions = warehouse.described(connection)
        _write(project, settings, connection, {table: descriptions[table] for table in wanted}, wanted, log)


def update_files(project: Project, settings: Settings) -> None:
    """Bring the Parquet copy and the report up to the warehouse, if they are behind it, changed or gone."""
    found = digests.of_warehouse(project, project.warehouse)
    parquet_copy.update(project, settings.publishing.group, found)
    page = project.report / "index.html"
    memo = Memo(project, "report", [page], fingerprint(code_fingerprint(), project.simulated_mark.exists()))
    if memo.recall() != but_runs(found):
        from earlybell.report import write_report

        write_report(project.warehouse, project.report)
    for path in (project.report, page):
        warehouse.share(path, settings.publishing.group)
    memo.keep(but_runs(found))


def _publish_marts(project: Project, settings: Settings, log: Sequence[Run], as_of: date) -> None:
    memo = digests.memo_of(project, project.working_database, project.descriptions)
    with warehouse.reading(project.working_database) as connection:
        descriptions = _described(connection, project.descriptions)
        if not (wanted := memo.recall()):
            wanted = digests.of_tables(connection, descriptions)
            _record_warning_changes(connection, project, as_of)
            verify(project)
            memo.keep(wanted)
        _write(project, settings, connection, descriptions, wanted, log, keep_previous=True)


def _described(connection: duckdb.DuckDBPyConnection, file: Path) -> warehouse.Descriptions:
    """Of all that dbt says, the comments on the columns that each mart has."""
    said = json.loads(file.read_bytes())
    return {
        table: {name: said[table].get(name, "") for name in ("", *connection.sql(f"from {table}").columns)}
        for table in sorted(said)
    }


def _write(
    project: Project,
    settings: Settings,
    source: duckdb.DuckDBPyConnection,
    descriptions: warehouse.Descriptions,
    wanted: Digests,
    log: Sequence[Run],
    *,
    keep_previous: bool = False,
) -> None:
    """Compressing tables is slow, so while the transcript stays the same, a copy of the file gets only what differs."""
    found = digests.of_warehouse(project, project.warehouse)
    is_same = but_runs(found) == wanted
    # Replaced rows linger in a copy's free blocks, which must not keep a column or delivery that was taken back.
    basis = Memo(project, "basis", [project.warehouse])
    allowed = fingerprint(settings.students.model_dump(), sorted(Record.of(project).unloaded))
    from_copy = is_same or (
        basis.recall() == allowed and but_runs(found).keys() == wanted.keys() and found[BULK] == wanted[BULK]
    )
    allowed = basis.recall() if from_copy else allowed
    keep_as = project.previous_warehouse if keep_previous and found and not is_same else None
    with warehouse.replacing(
        project.warehouse, source, settings.publishing.group, from_copy=from_copy, keep_as=keep_as
    ):
        for table, comments in descriptions.items():
            if not from_copy or found[table] != wanted[table]:
                warehouse.add_table(source, table, f"from {warehouse.quoted(table)}", comments)
        warehouse.add_table(source, "runs", _rows_of(log), RUNS_COMMENTS)
    basis.keep(allowed)
    with warehouse.reading(project.warehouse) as connection:
        digests.memo_of(project, project.warehouse).keep(
            wanted | digests.of_tables(connection, {"runs": RUNS_COMMENTS})
        )


def _rows_of(log: Sequence[Run]) -> str:
    entries = json.dumps([run.model_dump(mode="json", include=set(RUNS)) for run in log])
    structure = json.dumps([{name: kind for name, (kind, _) in RUNS.items()}])
    return f"select unnest(from_json({literal(entries)}, {literal(structure)}), recursive := true)"


def _record_warning_changes(connection: duckdb.DuckDBPyConnection, project: Project, as_of: date) -> None:
    """The changes carry the number of the run that built the marts, so recording them twice adds nothing."""
    from earlybell.record.batches import Batches

    changes = connection.sql("from int_warning_changes")
    for (run_id,) in changes.project("run_id").distinct().fetchall():
        Batches(project, as_of).add("warning_history", changes, run_id, "warnings")
