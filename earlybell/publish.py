"""The audited marts become warehouse.duckdb, which is written beside itself and renamed into place."""

import json
from datetime import date
from pathlib import Path

import duckdb

from earlybell.batches import Batches
from earlybell.database import connect, literal
from earlybell.project import Project, atomically
from earlybell.runs import Run, now, runs

RUNS = {
    "run_id": ("integer", "The run's number, counted from 1."),
    "status": ("varchar", "published, refused, or unfinished if it failed or was stopped."),
    "as_of": ("date", "The day as of which it used what was known."),
    "started_at": ("timestamp", "When it started, in UTC."),
    "ended_at": ("timestamp", "When it ended, in UTC."),
    "version": ("varchar", "The version of Earlybell that ran."),
}


def publish(project: Project, run: Run, as_of: date) -> None:
    descriptions = json.loads(project.descriptions.read_text(encoding="utf-8"))
    descriptions["runs"] = {"": "A row per run."} | {name: meaning for name, (_, meaning) in RUNS.items()}
    ended = run.model_copy(update={"status": "published", "ended_at": now(), "as_of": as_of})
    with atomically(project.warehouse) as draft, connect() as connection:
        _log_of(draft).unlink(missing_ok=True)
        connection.execute(f"attach {literal(project.working_database)} as work (read_only)")
        # BI drivers embed DuckDB 1.x, which cannot open the current file format.
        connection.execute(f"attach {literal(draft)} as draft (storage_version 'v1.0.0')")
        draft.chmod(0o600)
        for table in sorted(descriptions.keys() - {"runs"}):
            connection.execute(f"create table draft.{table} as from work.{table}")
        _write_runs(connection, [*(other for other in runs(project) if other.run_id != run.run_id), ended])
        _comment(connection, descriptions)
        connection.execute("checkpoint draft; detach draft")
        _record_warning_changes(connection, Batches(project, as_of))
        # A log left by someone who opened the old file for writing would be replayed into the new one.
        _log_of(project.warehouse).unlink(missing_ok=True)
    ended.save(project)


def _log_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")


def _write_runs(connection: duckdb.DuckDBPyConnection, log: list[Run]) -> None:
    entries = json.dumps([run.model_dump(mode="json") for run in log])
    structure = json.dumps([{name: kind for name, (kind, _) in RUNS.items()}])
    rows = f"unnest(from_json({literal(entries)}, {literal(structure)}), recursive := true)"
    connection.execute(f"create table draft.runs as select {rows}")


def _comment(connection: duckdb.DuckDBPyConnection, descriptions: dict[str, dict[str, str]]) -> None:
    def said(table: str, column: str) -> str:
        return literal(" ".join(descriptions[table].get(column, "").split()))

    columns = connection.execute("select table_name, column_name from duckdb_columns() where database_name = 'draft'")
    comments = [f'comment on column draft.{t}."{column}" is {said(t, column)}' for t, column in columns.fetchall()]
    comments += [f"comment on table draft.{table} is {said(table, '')}" for table in descriptions]
    connection.execute(";".join(["begin", *comments, "commit"]))


def _record_warning_changes(connection: duckdb.DuckDBPyConnection, batches: Batches) -> None:
    """The changes carry the number of the run that built the marts, so recording them twice adds nothing."""
    changes = connection.sql("from work.int_warning_changes")
    for (run_id,) in changes.project("run_id").distinct().fetchall():
        batches.add("warning_history", changes, run_id, "warnings")
