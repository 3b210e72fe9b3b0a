"""Removing a student for good. It is the one thing that rewrites the record."""

import shutil

from earlybell import warehouse
from earlybell.database import connect, parquet_files
from earlybell.erased import Erased
from earlybell.holdings import files_holding, is_student
from earlybell.project import Project, atomically
from earlybell.publish import publish_report
from earlybell.refusal import Refusal
from earlybell.settings import Settings


def erase_student(project: Project, settings: Settings, student_id: str) -> list[str]:
    """Return the inbox files that the student came in, and that are still there. Safe to repeat after a crash."""
    erased, exports = Erased.of(project), set()
    with connect() as connection:
        holding = files_holding(connection, project.record, student_id)
        if not holding and not erased.among([student_id]):
            raise Refusal(f"The project holds nothing on {student_id}. Check the id, with any leading zeros.")
        erased.add(project, student_id)
        # All of these can be made again. Some models keep rows that they learnt from.
        for folder in (project.cache, project.root / "export", project.record / "models"):
            if folder.exists():
                shutil.rmtree(folder)
        for leftover in project.record.rglob(".*.draft"):
            leftover.unlink()
        for path in holding:
            rows = connection.sql(f"from {parquet_files([path])}")
            if "file" in rows.columns:
                exports |= {file for (file,) in rows.project("file").distinct().fetchall()}
            with atomically(path) as draft:
                rows.filter(f"not {is_student(student_id)}").write_parquet(str(draft))
    if project.warehouse.exists():
        _republish_without(project, settings, student_id)
    return sorted(file for file in exports if (project.inbox / file).exists())


def _republish_without(project: Project, settings: Settings, student_id: str) -> None:
    """A new file is written, since deleted rows would linger in the old one's free blocks."""
    with warehouse.reading(project.warehouse) as connection:
        descriptions = warehouse.described(connection)
        with warehouse.replacing(project, connection, descriptions, settings.publishing.group):
            for table, columns in descriptions.items():
                others = f"not {is_student(student_id)}" if "student_id" in columns else "true"
                connection.execute(f"create table draft.{table} as from published.{table} where {others}")
    publish_report(project, settings)
