"""DuckDB connections that never reach for the network, and the quoting that keeps users' text as text."""

import glob
from pathlib import Path

import duckdb

OFFLINE = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}


def connect(path: Path | None = None, *, read_only: bool = False, **config: str | int) -> duckdb.DuckDBPyConnection:
    """Open a database file, or one in memory."""
    return duckdb.connect(path or ":memory:", read_only=read_only, config={**OFFLINE, **config})


def literal(text: str | Path) -> str:
    """Quote text for the statements that take no parameters, such as views, comments and `attach`."""
    return "'" + str(text).replace("'", "''") + "'"


def parquet_files(paths: list[Path]) -> str:
    """SQL that reads exactly these files, whatever characters the project's path has."""
    files = ", ".join(literal(glob.escape(str(path))) for path in paths)
    return f"read_parquet([{files}], union_by_name = true, hive_partitioning = false)"
