"""The record's tables of predictions, models and warnings. A run adds a Parquet batch to each, and changes none."""

from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path

import duckdb
import yaml

from earlybell.database import literal, parquet_files
from earlybell.durable import atomically, remove
from earlybell.fingerprints import fingerprint
from earlybell.project import BUNDLED, Project

STAMP = {"run_id": "integer", "saved_on": "date", "task": "varchar"}


@cache
def declared_tables() -> dict[str, dict[str, str]]:
    """Each table's columns and types, which dbt's `record` source declares."""
    files = sorted((BUNDLED / "dbt" / "models" / "sources").glob("*.yml"))
    sources = [source for file in files for source in yaml.safe_load(file.read_bytes())["sources"]]
    return {
        table["name"]: {column["name"]: column["data_type"] for column in table["columns"]}
        for source in sources
        if source["name"] == "record"
        for table in source["tables"]
    }


@dataclass(frozen=True)
class Batches:
    """The record as a run sees it: without whatever was saved as of a later day than its own."""

    project: Project
    as_of: date

    def files(self, table: str, task: str = "*") -> list[Path]:
        found = sorted((self.project.record / "tables" / table).glob(f"[0-9]*.*.{task}.*.parquet"))
        return [path for path in found if date.fromisoformat(path.name.split(".")[1]) <= self.as_of]

    def query(self, table: str) -> str:
        """SQL for all of a table's rows. A column that older batches lack is null in them."""
        columns = declared_tables()[table] | STAMP
        empty = "select " + ", ".join(f'null::{kind} as "{name}"' for name, kind in columns.items()) + " where false"
        if files := self.files(table):
            return f"select columns({list(columns)}) from ({empty} union all by name from {parquet_files(files)})"
        return empty

    def expose(self, connection: duckdb.DuckDBPyConnection) -> None:
        connection.execute("create schema if not exists record")
        for table in declared_tables():
            connection.execute(f"create or replace view record.{table} as {self.query(table)}")

    def add(self, table: str, rows: duckdb.DuckDBPyRelation, run_id: int, task: str) -> None:
        """Save these rows, unless they are just what the task saved last. Columns that they lack are null."""
        typed = rows.project(
            ", ".join(
                f'"{name}"::{kind} as "{name}"' if name in rows.columns else f'null::{kind} as "{name}"'
                for name, kind in declared_tables()[table].items()
            )
        )
        [(total,)] = typed.aggregate("sum(hash(row(*columns(*))))").fetchall()
        digest = fingerprint(total)
        earlier = self.files(table, task)
        if earlier and earlier[-1].name.split(".")[3] == digest:
            return
        folder, prefix = self.project.record / "tables" / table, f"{run_id:08}.{self.as_of}.{task}"
        for first_try in folder.glob(f"{prefix}.*"):
            remove(first_try)
        stamped = typed.project(f"*, {run_id} as run_id, date '{self.as_of}' as saved_on, {literal(task)} as task")
        with atomically(folder / f"{prefix}.{digest}.parquet") as draft:
            stamped.write_parquet(str(draft), compression="zstd")
