"""The published warehouse, as one audience may see it."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import duckdb

from earlybell.database import literal
from earlybell.project import Project
from earlybell.publishing.warehouse import reading
from earlybell.report.formats import HERE

Audience = Literal["university", "summary", "adviser", "program", "instructor"]
Row = dict[str, Any]
WORDS = tomllib.loads((HERE / "words.toml").read_text(encoding="utf-8"))
SCRIPTS = ("readers", "caseloads", "students", "overview", "university", "models", "quality", "sheets")
# A browser must hold the whole file. Past this many students, a report lists those who need attention most.
MOST_LISTED = 60_000


@dataclass(frozen=True)
class Source:
    """Queries may name the published tables, and those that the scripts in sql/ define on them."""

    connection: duckdb.DuckDBPyConnection
    audience: Audience
    is_simulated: bool

    def rows(self, query: str) -> list[Row]:
        result = self.connection.execute(query)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def by_reader(self, query: str) -> defaultdict[str, list[Row]]:
        """One query serves all readers, of whom there can be thousands."""
        grouped = defaultdict(list)
        for row in self.rows(query):
            grouped[row.pop("reader")].append(row)
        return grouped


@contextmanager
def opened(warehouse: Path, audience: Audience) -> Iterator[Source]:
    with reading(warehouse) as connection:
        connection.execute("set enable_progress_bar = false")
        connection.execute(f"set variable audience = {literal(audience)}; set variable most_listed = {MOST_LISTED}")
        for script in SCRIPTS:
            connection.execute((HERE / "sql" / f"{script}.sql").read_text(encoding="utf-8"))
        yield Source(connection, audience, Project.at(warehouse.parent).simulated_mark.exists())
