"""Where the record holds a student."""

from pathlib import Path

import duckdb

from earlybell.database import literal, parquet_files


def files_holding(connection: duckdb.DuckDBPyConnection, folder: Path, student_id: str) -> list[Path]:
    def holds(path: Path) -> bool:
        rows = connection.sql(f"from {parquet_files([path])}")
        return "student_id" in rows.columns and bool(rows.filter(is_student(student_id)).limit(1).fetchall())

    return [path for path in sorted(folder.rglob("[!.]*.parquet")) if holds(path)]


def is_student(student_id: str) -> str:
    return f"student_id is not distinct from {literal(student_id)}"
