"""Before a run: put right whatever a kill, a restore or an upgrade has left, and refuse what cannot be put right."""

import json
from contextlib import suppress

import duckdb

from earlybell.database import connect
from earlybell.durable import CHECKSUMS, atomically, delete
from earlybell.memos import Memo
from earlybell.privacy.erasure import finish_erasing
from earlybell.project import FORMAT, Project
from earlybell.publishing import parquet_copy
from earlybell.record.checksums import has_gone_back, verify
from earlybell.refusal import Refusal
from earlybell.running.failures import noting_failure
from earlybell.settings import Settings


def prepare(project: Project, settings: Settings) -> None:
    """The caller holds the project's lock, and shares it with nobody."""
    with noting_failure(project, None, "start"):
        _close_to_others(project)
        _sweep(project)
        has_gone = has_gone_back(project)
        if has_gone and not project.record.exists():
            raise Refusal(f"{project.record} is missing. Restore it, or delete {project.state} to start afresh.")
        if has_gone or not _is_cache_sound(project):
            _discard_cache(project)
        # A format file that has a checksum but is gone is a loss to report, and no sign of an old project.
        if project.format < FORMAT and not (project.record / CHECKSUMS / f"{project.format_file.name}.json").exists():
            # Format 1 adds only checksums, which `verify` writes for every sound file that has none.
            with atomically(project.format_file) as draft:
                draft.write_text(json.dumps({"format": FORMAT}), encoding="utf-8")
        verify(project)
        finish_erasing(project, settings)


def _close_to_others(project: Project) -> None:
    """A restore or a copy can leave state/ open to everyone. Its group is the administrator's to choose."""
    with suppress(PermissionError):
        if (mode := project.state.stat().st_mode) & 0o007:
            project.state.chmod(mode & ~0o007)


def _sweep(project: Project) -> None:
    database = project.working_database
    for leftover in (
        *project.state.glob(".*.draft*"),
        *project.record.rglob(".*.draft"),
        *project.cache.glob("memos/.*.draft"),
        *project.root.glob(f".{project.warehouse.name}.draft*"),
        *project.report.glob(".*.draft"),
        *parquet_copy.drafts(project),
        database.with_name(f"{database.name}.tmp"),
        project.cache / "arriving",
        project.scratch,
    ):
        delete(leftover)


def _is_cache_sound(project: Project) -> bool:
    """DuckDB checks each block as it reads it, so all are read, unless nothing was touched since the last publish."""
    if Memo.of_sound_cache(project).recall():
        return True
    if not project.working_database.exists():
        return not project.working_database.with_name(f"{project.working_database.name}.wal").exists()
    try:
        # Each of these is believed once its step is marked as done.
        done = project.cache / "done"
        for step, left in {"marts": project.descriptions, **{path.stem: path for path in done.glob("*.json")}}.items():
            if (done / step).exists():
                json.loads(left.read_bytes())
        with connect(project.working_database, memory_limit="1GB") as connection:
            for (table,) in connection.execute(
                """select format('"{}"."{}"', schema_name, table_name) from duckdb_tables()"""
            ).fetchall():
                connection.execute(f"select max(hash(columns(*))) from {table}").fetchall()
    except (OSError, ValueError, duckdb.Error):
        return False
    return True


def _discard_cache(project: Project) -> None:
    # The database goes first: without it, nothing else that a kill might leave here is believed.
    delete(project.working_database)
    delete(project.cache)
