"""Removing a student for good. It is the one thing that rewrites the record."""

from pathlib import Path

from earlybell.database import connect, literal, parquet_files
from earlybell.durable import atomically, delete, remove
from earlybell.privacy.erased import Erased
from earlybell.privacy.holdings import files_holding, is_student
from earlybell.project import Project
from earlybell.publishing import digests, parquet_copy, warehouse
from earlybell.publishing.publish import update_files
from earlybell.record.checksums import verify
from earlybell.refusal import Refusal
from earlybell.running.machine import Share
from earlybell.settings import Settings


def erase_student(project: Project, settings: Settings, student_id: str) -> list[str]:
    """Erase from the project's folder. Return the inbox files that the student came in, and that are still there."""
    # A rewritten file gets a new checksum, which would hide any damage in the old one.
    verify(project, thorough=True)
    parquet_copy.require_room(project)
    finish_erasing(project, settings)
    with connect() as connection:
        holding = files_holding(connection, project.record, student_id)
    if not holding and not Erased.of(project).among([student_id]):
        raise Refusal(f"The project holds nothing on {student_id}. Check the id, with any leading zeros.")
    with atomically(project.unfinished_erasure, private=True) as draft:
        draft.write_bytes(student_id.encode())
    return _erase(project, settings, student_id, holding)


def finish_erasing(project: Project, settings: Settings) -> None:
    """An erasure that was stopped halfway is carried through before anything else is done."""
    if project.unfinished_erasure.exists():
        student_id = project.unfinished_erasure.read_bytes().decode()
        with connect() as connection:
            holding = files_holding(connection, project.record, student_id)
        _erase(project, settings, student_id, holding)


def clear_warehouse(project: Project, path: Path, group: str | None, *, even_if_clear: bool = False) -> None:
    """Take every erased student out of a warehouse file, in a new one: deleted rows would linger in free blocks."""
    with warehouse.reading(path) as connection:
        descriptions = warehouse.described(connection)
        personal = [table for table, columns in descriptions.items() if "student_id" in columns]
        everyone = " union ".join(f"select student_id::varchar from {warehouse.quoted(table)}" for table in personal)
        held = [student for (student,) in connection.execute(everyone).fetchall() if student is not None]
        erased = Erased.of(project).among(held)
        if erased or even_if_clear:
            others = f"not coalesce(list_contains([{', '.join(map(literal, erased))}]::varchar[], student_id), false)"
            with warehouse.replacing(path, connection, group):
                for table, comments in descriptions.items():
                    rows = f"from {warehouse.quoted(table)} where {others if table in personal else 'true'}"
                    warehouse.add_table(connection, table, rows, comments)


def _erase(project: Project, settings: Settings, student_id: str, holding: list[Path]) -> list[str]:
    Erased.of(project).add(project, student_id)
    # All of these can be made again. Some models keep rows that they learnt from, and a card goes before its model.
    for path in (project.working_database, project.cache, project.root / "export"):
        delete(path)
    for path in sorted((project.record / "models").rglob("*.*"), key=lambda path: path.suffix != ".json"):
        remove(path)
    for leftover in (*project.state.rglob(".*.draft*"), *project.root.glob(f".{project.warehouse.name}.draft*")):
        delete(leftover)
    exports = {file for path in holding for file in _rewrite_without(path, student_id)}
    with Share.of(settings.machine).for_duckdb(project.scratch / "erase", is_task=False):
        _clear_published(project, settings)
    remove(project.unfinished_erasure)
    return sorted(file for file in exports if (project.inbox / file).exists())


def _rewrite_without(path: Path, student_id: str) -> list[str]:
    """Return the exports that the file's rows came from."""
    with connect() as connection, atomically(path) as draft:
        rows = connection.sql(f"from {parquet_files([path])}")
        rows.filter(f"not {is_student(student_id)}").write_parquet(str(draft), compression="zstd")
        return [file for (file,) in rows.project("file").distinct().fetchall()] if "file" in rows.columns else []


def _clear_published(project: Project, settings: Settings) -> None:
    """A warehouse that cannot be read cannot be cleared either. It is deleted, and the next run publishes anew."""
    for path in (project.previous_warehouse, project.warehouse):
        if digests.of_warehouse(project, path):
            clear_warehouse(project, path, settings.publishing.group, even_if_clear=True)
        else:
            remove(path)
    if project.warehouse.exists():
        update_files(project, settings)
    else:
        remove(project.report / "index.html")
        parquet_copy.withdraw(project)
    parquet_copy.prune(project)
