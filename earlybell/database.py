"""DuckDB connections that never reach for the network, and the quoting that keeps users' text as text."""

import glob
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

OFFLINE = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
# Outside a run nothing spills, since DuckDB would leave students' rows in the current folder.
limits = {"temp_directory": ""}


@contextmanager
def limited(threads: int, memory: int, spill: Path) -> Iterator[None]:
    """Hold this process's connections, dbt's among them, to so many threads and bytes."""
    before = limits.copy()
    limits.update(threads=str(threads), memory_limit=f"{memory}B", temp_directory=str(spill))
    try:
        yield
    finally:
        limits.clear()
        limits.update(before)


def connect(path: Path | None = None, *, read_only: bool = False, **config: str | int) -> duckdb.DuckDBPyConnection:
    """Open a database file, or one in memory."""
    return duckdb.connect(path or ":memory:", read_only=read_only, config={**OFFLINE, **limits, **config})


def literal(text: str | Path) -> str:
    """Quote text for the statements that take no parameters, such as views, comments and `attach`."""
    return "'" + str(text).replace("'", "''") + "'"


def parquet_files(paths: list[Path]) -> str:
    """SQL that reads exactly these files, whatever characters the project's path has."""
    files = ", ".join(literal(glob.escape(str(path))) for path in paths)
    return f"read_parquet([{files}], union_by_name = true, hive_partitioning = false)"
