"""A task's view of the project: features to read, and the record to add to."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import duckdb
import pandas as pd

from earlybell.database import connect
from earlybell.learning.thresholds import thresholds
from earlybell.project import Project
from earlybell.record.batches import Batches
from earlybell.refusal import Refusal
from earlybell.settings import Settings
from earlybell.settings.warnings import PredictedKind

# Parallel sums differ in their last bits from run to run. On this grid they do not, so models repeat exactly.
GRID = 2.0**14


@dataclass
class TaskContext:
    task: str
    project: Project
    settings: Settings
    run_id: int
    as_of: date
    _connection: duckdb.DuckDBPyConnection
    relations_read: set[str] = field(default_factory=set)
    _notes: dict[str, list[dict[str, Any]]] = field(default_factory=dict)

    @classmethod
    @contextmanager
    def open(cls, task: str, project: Project, settings: Settings, run_id: int, as_of: date) -> Iterator["TaskContext"]:
        """The working database is opened read-only: all that a task writes goes to the record."""
        with connect(project.working_database, read_only=True) as connection:
            context = cls(task, project, settings, run_id, as_of, connection)
            yield context
            for table, rows in context._notes.items():
                if rows:
                    context.add(table, pd.DataFrame(rows))

    def sql(self, query: str, parameters: Sequence[Any] = ()) -> duckdb.DuckDBPyRelation:
        [(tree,)] = self._connection.execute("select json_serialize_sql(?::varchar)", [query]).fetchall()
        assert tree.startswith('{"error":false'), tree
        self.relations_read.update(re.findall(r'"table_name":"(\w+)"', tree))
        return self._connection.sql(query, params=parameters or None)

    def frame(self, query: str, parameters: Sequence[Any] = ()) -> pd.DataFrame:
        """Give the query an `order by` wherever the order of rows can reach a model."""
        frame: pd.DataFrame = self.sql(query, parameters).df()
        for name in frame.select_dtypes(["float32", "float64"]):
            frame[name] = (frame[name] * GRID).round() / GRID
        return frame

    def sample(self, rows: str, most: int, key: str = "student_id") -> str:
        """A condition that keeps as many students as have about `most` of these rows. It bounds what a model reads.

        It keeps everyone at all but the largest universities, and nearly the same students from run to run.
        """
        [(count,)] = self.sql(f"select count(*) from {rows}").fetchall()
        return "true" if count <= most else f"md5_number_lower({key}::varchar) % 1000 < {1000 * most // count + 1}"

    def saved(self, table: str) -> duckdb.DuckDBPyRelation:
        """What has been saved to a table of the record so far."""
        return self._connection.sql(Batches(self.project, self.as_of).query(table))

    def check(self, suite: str, frame: pd.DataFrame, **parameters: Any) -> None:
        """Stop the run unless the frame meets a suite in expectations/."""
        from earlybell.checks import validate

        if len(frame) and (failures := validate(suite, frame, parameters)):
            raise Refusal(*(f"The check of {suite} failed: {failure}" for failure in failures))

    def save(self, table: str, frame: pd.DataFrame, **parameters: Any) -> None:
        """Check predictions against their suite, and add them to the record. Once a run for each table."""
        self.check(f"predictions/{table}", frame, **parameters)
        self.add(table, frame)

    def note(self, table: str, *rows: dict[str, Any]) -> None:
        """Rows for `models`, `backtests` or `thresholds`, which are saved together when the task ends."""
        self._notes.setdefault(table, []).extend(rows)

    def fix_thresholds(self, kind: PredictedKind, term: str, risks: pd.DataFrame, *, anew: bool = False) -> None:
        """Set a term's warning levels from `risks`, which has a student_id and a probability, unless they are set.

        `anew` is for risks that sharpen week by week, whose first thresholds would soon warn far too many.
        """
        saved = self.saved("thresholds").order("run_id").df().drop(columns=["run_id", "saved_on", "task"])
        earlier = saved[(saved["kind"] == kind) & (saved["term"] == term) & (not anew)]
        if len(risks):
            self.note(
                "thresholds", thresholds(self.settings.warnings, kind, risks, earlier) | {"kind": kind, "term": term}
            )

    def add(self, table: str, frame: pd.DataFrame, saver: str | None = None) -> None:
        """As `save`, for rows that are no predictions and have no suite."""
        Batches(self.project, self.as_of).add(table, self._connection.from_df(frame), self.run_id, saver or self.task)
