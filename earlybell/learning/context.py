"""A task's view of the project."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, Any

import duckdb
import pandas as pd

from earlybell import __version__
from earlybell.batches import Batches
from earlybell.database import connect
from earlybell.fingerprints import estimators_fingerprint, fingerprint
from earlybell.intake import deliveries
from earlybell.learning.models import Card, Model, Trained, store, stored_models
from earlybell.learning.thresholds import thresholds
from earlybell.project import Project
from earlybell.refusal import Refusal
from earlybell.settings import Settings
from earlybell.settings.warnings import PredictedKind

if TYPE_CHECKING:
    from earlybell_ml.evaluation import Backtest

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
    words: set[str] = field(default_factory=set)  # of its queries, so among them every relation that it has read
    _models: list[dict[str, Any]] = field(default_factory=list)
    _backtests: list[dict[str, Any]] = field(default_factory=list)
    _thresholds: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    @contextmanager
    def open(cls, task: str, project: Project, settings: Settings, run_id: int, as_of: date) -> Iterator["TaskContext"]:
        """The working database is opened read-only: all that a task writes goes to the record."""
        with connect(project.working_database, read_only=True) as connection:
            context = cls(task, project, settings, run_id, as_of, connection)
            yield context
            for table in ("models", "backtests", "thresholds"):
                if rows := getattr(context, f"_{table}"):
                    context._add(table, pd.DataFrame(rows))

    def sql(self, query: str, parameters: Sequence[Any] = ()) -> duckdb.DuckDBPyRelation:
        self.words.update(re.findall(r"\w+", query))
        return self._connection.sql(query, params=parameters or None)

    def frame(self, query: str, parameters: Sequence[Any] = ()) -> pd.DataFrame:
        """Give the query an `order by` wherever the order of rows can reach a model."""
        frame = self.sql(query, parameters).df()
        for name in frame.select_dtypes("float64"):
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
        self._add(table, frame)

    def skip(self, target: str, reason: str, population: str = "all") -> None:
        row = {"target": target, "population": population, "skipped_because": reason, "version": __version__}
        self._models.append(row | {"model_id": fingerprint(self.task, row)})

    def model(
        self,
        target: str,
        train: Callable[[Model | None], Trained],
        *,
        outcomes: pd.DataFrame,
        inputs: Sequence[str],
        settings: object,
        population: str = "all",
    ) -> Model | None:
        """The stored model for these outcomes, inputs and settings, trained now if there is none.

        `outcomes` holds the labels with their keys. `train` is given the latest model that it may build on. If it
        raises TooFewOutcomesError, the model is skipped with that reason.
        """
        from earlybell_ml.evaluation import TooFewOutcomesError

        lineage = fingerprint(self.task, target, population, settings, __version__, estimators_fingerprint())
        labels = int(pd.util.hash_pandas_object(outcomes, index=False).sum())
        model_id = fingerprint(lineage, labels, sorted(inputs))
        folder = self.project.record / "models" / self.task
        in_force = [delivery.number for delivery in deliveries(self.project)]
        # A model that has learnt from a delivery since taken back is neither used nor built on.
        kin = [
            model
            for model in stored_models(folder, self.as_of)
            if model.card.lineage == lineage and {*model.card.deliveries} <= {*in_force}
        ]
        model = next((model for model in reversed(kin) if model.card.model_id == model_id), None)
        if model is None:
            try:
                trained = train(next((model for model in reversed(kin) if {*model.card.inputs} <= {*inputs}), None))
            except TooFewOutcomesError as error:
                self.skip(target, str(error), population)
                return None
            described = {name: value for name, value in vars(trained).items() if name in Card.model_fields}
            card = Card(
                **described | {"figures": json.loads(trained.figures.to_json(orient="records"))},
                model_id=model_id,
                target=target,
                population=population,
                version=__version__,
                lineage=lineage,
                deliveries=in_force,
                inputs=list(inputs),
                trained_on=self.as_of,
            )
            if trained.held_out is not None:
                self._add("held_out", trained.held_out.assign(model_id=model_id), f"{self.task}-{model_id}")
            model = store(folder, self.run_id, card, trained.estimator)
        self._models.append(model.card.model_dump(exclude={"figures", "deliveries"}) | {"inputs": ", ".join(inputs)})
        self._backtests += [row | {"model_id": model_id} for row in model.card.figures]
        return model

    def trained(self, result: "Backtest", terms: Mapping[int, str], parts: Mapping[str, Any] | None = None) -> Trained:
        """Describe a backtest's model. `terms` names its periods, and `parts` are masks to give figures for."""
        figures = result.figures(self.settings.warnings.shares.at_or_above, parts)
        rows, risks = result.held_out.index, result.held_out["blend"].round(6)
        held_out = {
            "student_id": result.examples.student[rows],
            "happened": result.examples.y[rows],
            "probability": risks,
        }
        return Trained(
            estimator=result.model,
            chosen=", ".join(f"{name} {weight:.0%}" for name, weight in result.model.weights_.items()),
            trained_through=terms[int(result.examples.period.max())],
            outcomes=len(result.examples.y),
            figures=figures.assign(term=figures.pop("period").map(terms)),
            held_out=pd.DataFrame(held_out) if result.examples.is_risk else None,
            held_out_by=result.held_out_by,
            beats_base_rate=result.beats_base_rate if result.examples.is_risk else None,
            notes="; ".join(result.notes) or None,
        )

    def fix_thresholds(self, kind: PredictedKind, term: str, risks: pd.DataFrame, *, anew: bool = False) -> None:
        """Set a term's warning levels from `risks`, which has a student_id and a probability, unless they are set.

        `anew` is for risks that sharpen week by week, whose first thresholds would soon warn far too many.
        """
        saved = self.saved("thresholds").order("run_id").df().drop(columns=["run_id", "saved_on", "task"])
        earlier = saved[(saved["kind"] == kind) & (saved["term"] == term) & (not anew)]
        if len(risks):
            self._thresholds.append(
                thresholds(self.settings.warnings, kind, risks, earlier) | {"kind": kind, "term": term}
            )

    def _add(self, table: str, frame: pd.DataFrame, saver: str | None = None) -> None:
        Batches(self.project, self.as_of).add(table, self._connection.from_df(frame), self.run_id, saver or self.task)
