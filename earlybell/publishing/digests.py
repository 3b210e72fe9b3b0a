"""A digest of each published table. Comparing them tells what a publish must write, and what it can leave."""

from pathlib import Path

import duckdb

from earlybell.fingerprints import fingerprint
from earlybell.memos import Memo
from earlybell.project import Project
from earlybell.publishing import warehouse
from earlybell.refusal import Refusal

Digests = dict[str, str]


def of_tables(connection: duckdb.DuckDBPyConnection, descriptions: warehouse.Descriptions) -> Digests:
    """The order of rows does not count. Columns, types and comments do."""
    digests = {}
    for table, comments in descriptions.items():
        rows = connection.sql(f"from {warehouse.quoted(table)}")
        total = rows.aggregate("count(*), sum(hash(hash(*columns(*))))").fetchall()
        said = {name: " ".join(text.split()) for name, text in comments.items()}
        digests[table] = fingerprint(rows.columns, rows.types, said, total)
    return digests


def of_warehouse(project: Project, path: Path) -> Digests:
    """Empty if the file is missing or damaged, or someone has it open for writing."""
    memo = memo_of(project, path)
    if not (digests := memo.recall()):
        try:
            with warehouse.reading(path) as connection:
                digests = of_tables(connection, warehouse.described(connection))
        except (Refusal, duckdb.Error):
            return {}
        memo.keep(digests)
    return dict(digests)


def memo_of(project: Project, *paths: Path) -> Memo:
    return Memo(project, f"digests-{paths[0].stem}", paths, duckdb.__version__)


def but_runs(digests: Digests) -> Digests:
    """Every run adds itself to `runs`, so that table does not tell one result from another."""
    return {table: digest for table, digest in digests.items() if table != "runs"}
