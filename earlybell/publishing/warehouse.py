"""warehouse.duckdb, which is written beside itself and renamed into place."""

import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import duckdb

from earlybell.database import connect, literal
from earlybell.durable import atomically, flush, link
from earlybell.refusal import Refusal

# For each table, the comment on each column, and its own under "".
Descriptions = Mapping[str, Mapping[str, str]]


@contextmanager
def reading(warehouse: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    if not warehouse.is_file():
        raise Refusal(f"{warehouse} does not exist. Publish it first, with `earlybell run`.")
    with connect() as connection:
        # A direct connection would be given the old file, if this process still has it open.
        connection.execute(f"attach {literal(warehouse)} as published (read_only); use published")
        yield connection


@contextmanager
def replacing(
    path: Path,
    connection: duckdb.DuckDBPyConnection,
    group: str | None,
    *,
    from_copy: bool = False,
    keep_as: Path | None = None,
) -> Iterator[None]:
    """Attach an empty database, or a copy of `path`, as `draft`. Once the caller has filled it, it becomes `path`."""
    # DuckDB lets anyone read a new file and its log, so they are made in a folder that nobody else can enter.
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.draft-") as folder:
        built = Path(folder, path.name)
        if from_copy:
            shutil.copyfile(path, built)
        # BI drivers embed DuckDB 1.x, which cannot open the current file format.
        connection.execute(f"attach {literal(built)} as draft (storage_version 'v1.0.0'); begin")
        yield
        connection.execute("commit; checkpoint draft; detach draft")
        share(built, group)
        flush(built)
        if keep_as:
            with atomically(keep_as) as draft:
                link(path, draft)
        with atomically(path) as draft:
            built.replace(draft)
            # A log left by someone who opened the old file for writing would be replayed into the new one.
            path.with_name(f"{path.name}.wal").unlink(missing_ok=True)


def add_table(connection: duckdb.DuckDBPyConnection, table: str, query: str, comments: Mapping[str, str]) -> None:
    """Put a table, with its comments, in the draft."""
    said = {name: literal(" ".join(text.split())) for name, text in comments.items()}
    target = f"draft.main.{quoted(table)}"
    statements = [f"comment on column {target}.{quoted(name)} is {text}" for name, text in said.items() if name]
    connection.execute(f"create or replace table {target} as {query}")
    connection.execute(";".join([f"comment on table {target} is {said['']}", *statements]))


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def share(path: Path, group: str | None) -> None:
    """Let the owner read a published file or folder, and the group if there is one, but nobody else."""
    if group:
        try:
            shutil.chown(path, group=group)
        except PermissionError:
            raise Refusal(f"earlybell.toml: publishing.group is {group}. Run as a member of that group.") from None
    path.chmod((0o750 if path.is_dir() else 0o640) & (0o770 if group else 0o700))


def described(connection: duckdb.DuckDBPyConnection) -> dict[str, dict[str, str]]:
    """The comments of a warehouse that is being read."""
    descriptions: dict[str, dict[str, str]] = {}
    for table, column, comment in connection.sql("""
        select table_name, column_name, comment from (
            select database_name, schema_name, table_name, '' as column_name, comment, 0 as column_index
            from duckdb_tables()
            union all
            select database_name, schema_name, table_name, column_name, comment, column_index from duckdb_columns()
        )
        semi join duckdb_tables() using (database_name, schema_name, table_name)
        where database_name = 'published' and schema_name = 'main' order by table_name, column_index
    """).fetchall():
        descriptions.setdefault(table, {})[column] = comment or ""
    return descriptions
