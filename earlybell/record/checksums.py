"""Finds the files of the record that are damaged or missing."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from earlybell.database import connect, parquet_files
from earlybell.durable import CHECKSUMS, checksum_of, seal
from earlybell.intake.record import Record
from earlybell.lock import locked
from earlybell.memos import Memo, stamp
from earlybell.project import Project
from earlybell.refusal import Refusal

SUFFIXES = (".json", ".parquet", ".skops")
MOST_NAMED = 20


def verify(project: Project, *, thorough: bool = False) -> int:
    """Refuse unless the record is whole, and return its number of files. No other step may be writing to it.

    A file is read again only if it was touched since it was last found whole. Decay on the disk touches nothing, so a
    run that is about to use the record is `thorough`.
    """
    memo = Memo(project, "verified")
    known = {} if thorough else memo.recall() or {}
    sealed = {name.removesuffix(".json") for name in _files(project.record / CHECKSUMS)}
    record = project.record
    stamps = {name: stamp(record / name) for name in sorted(_files(record) | sealed)}
    faults = {name: "is missing" for name, at in stamps.items() if at is None}
    for name, at in stamps.items():
        if at and name not in sealed:
            # An earlier release wrote it, or a kill came just before its checksum.
            if _can_be_read(project.record / name):
                seal(project.record / name)
            else:
                faults[name] = "is damaged: it cannot be read"
        elif at and known.get(name) != at and not _matches(project, name):
            faults[name] = f"is damaged: it does not match {CHECKSUMS}/{name}.json"
    faults = faults or dict.fromkeys(_lost_deliveries(project, set(stamps)), "is missing")
    memo.keep({name: None if name in faults else at for name, at in stamps.items()})
    if faults:
        named = [f"{project.record / name} {fault}." for name, fault in sorted(faults.items())]
        more = [f"So are {len(named) - MOST_NAMED:,} more files."] if len(named) > MOST_NAMED else []
        raise Refusal(*named[:MOST_NAMED], *more, "Restore from a backup. The runbook says what to do without one.")
    return len(stamps)


@contextmanager
def naming_damage(project: Project) -> Iterator[None]:
    """For commands that only read, and hold no lock: if one fails, damage to the record is given as the cause."""
    try:
        yield
    except (OSError, ValueError, LookupError, TypeError, duckdb.Error):
        if project.record.exists():
            with locked(project):
                verify(project, thorough=True)
        raise


def has_gone_back(project: Project) -> bool:
    """Whether the cache has seen runs that the record has not, as when an older backup was restored."""
    seen = [name for name in Memo(project, "verified").recall() or () if name.startswith("runs/")]
    return bool(seen) and not (project.record / max(seen)).exists()


def _files(folder: Path) -> set[str]:
    found: set[str] = set()
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != CHECKSUMS and not name.startswith(".")]
        within = "".join(f"{part}/" for part in Path(parent).relative_to(folder).parts)
        found.update(within + name for name in names if name.endswith(SUFFIXES) and name[0] != ".")
    return found


def _matches(project: Project, name: str) -> bool:
    try:
        return checksum_of(project.record / name) == (project.record / CHECKSUMS / f"{name}.json").read_bytes()
    except OSError:
        return False


def _can_be_read(path: Path) -> bool:
    try:
        if path.suffix == ".json":
            json.loads(path.read_bytes())
        elif path.suffix == ".skops":
            with zipfile.ZipFile(path) as archive:
                return archive.testzip() is None
        else:
            with connect() as connection:
                connection.execute(f"select max(hash(columns(*))) from {parquet_files([path])}").fetchall()
    except (OSError, ValueError, zipfile.BadZipFile, zlib.error, duckdb.Error):
        return False
    return True


def _lost_deliveries(project: Project, present: set[str]) -> list[str]:
    """Files that the log of deliveries implies, which tells of a loss even where no checksum was left."""
    record = Record.of(project)
    paths = [record.folder / "log" / f"{entry:08}.json" for entry in range(1, record.entries + 1)]
    paths += [delivery.rows(record.folder) for delivery in record.in_force]
    paths += [delivery.rejected(record.folder) for delivery in record.in_force if delivery.rows_rejected]
    return [name for path in paths if (name := path.relative_to(project.record).as_posix()) not in present]
