"""The audited marts become the warehouse and the report."""

import json
from datetime import date

import duckdb

from earlybell import warehouse
from earlybell.batches import Batches
from earlybell.database import connect, literal
from earlybell.project import Project
from earlybell.report import write_report
from earlybell.runs import Run, now, runs
from earlybell.settings import Settings

RUNS = {
    "run_id": ("integer", "The run's number, counted from 1."),
    "status": ("varchar", "published, refused, or unfinished if it failed or was stopped."),
    "as_of": ("date", "The day as of which it used what was known."),
    "started_at": ("timestamp", "When it started, in UTC."),
    "ended_at": ("timestamp", "When it ended, in UTC."),
    "version": ("varchar", "The version of Earlybell that ran."),
}


def publish(project: Project, settings: Settings, run: Run, as_of: date) -> None:
    descriptions = json.loads(project.descriptions.read_text(encoding="utf-8"))
    descriptions["runs"] = {"": "A row per run."} | {name: meaning for name, (_, meaning) in RUNS.items()}
    ended = run.model_copy(update={"status": "published", "ended_at": now(), "as_of": as_of})
    with connect() as connection:
        connection.execute(f"attach {literal(project.working_database)} as work (read_only)")
        with warehouse.replacing(project, connection, descriptions, settings.publishing.group):
            for table in sorted(descriptions.keys() - {"runs"}):
                connection.execute(f"create table draft.{table} as from work.{table}")
            _write_runs(connection, [*(other for other in runs(project) if other.run_id != run.run_id), ended])
            _record_warning_changes(connection, Batches(project, as_of))
    ended.save(project)
    publish_report(project, settings)


def publish_report(project: Project, settings: Settings) -> None:
    write_report(project.warehouse, project.report)
    for path in (project.report, project.report / "index.html"):
        warehouse.share(path, settings.publishing.group)


def _write_runs(connection: duckdb.DuckDBPyConnection, log: list[Run]) -> None:
    entries = json.dumps([run.model_dump(mode="json") for run in log])
    structure = json.dumps([{name: kind for name, (kind, _) in RUNS.items()}])
    rows = f"unnest(from_json({literal(entries)}, {literal(structure)}), recursive := true)"
    connection.execute(f"create table draft.runs as select {rows}")


def _record_warning_changes(connection: duckdb.DuckDBPyConnection, batches: Batches) -> None:
    """The changes carry the number of the run that built the marts, so recording them twice adds nothing."""
    changes = connection.sql("from work.int_warning_changes")
    for (run_id,) in changes.project("run_id").distinct().fetchall():
        batches.add("warning_history", changes, run_id, "warnings")
