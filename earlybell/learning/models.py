"""Trained models in the record: a skops file each, and a JSON card that says what it is."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import BaseModel

from earlybell.durable import atomically


@dataclass(frozen=True)
class Trained:
    """What a task's training returns. `figures` has any of the columns of `backtests`.

    `held_out` has the backtest's risks, as student_id, happened and probability, for the audit of fairness.
    """

    estimator: Any
    chosen: str
    trained_through: str
    outcomes: int
    figures: pd.DataFrame = field(default_factory=pd.DataFrame)
    held_out: pd.DataFrame | None = None
    held_out_by: str | None = None
    beats_base_rate: bool | None = None
    notes: str | None = None


class Card(BaseModel):
    """`lineage` is the same for models of one code and settings, so a later one may build on an earlier one."""

    model_id: str
    target: str
    population: str
    version: str
    lineage: str
    deliveries: list[int]
    inputs: list[str]
    trained_on: date
    trained_through: str
    outcomes: int
    chosen: str
    held_out_by: str | None
    beats_base_rate: bool | None
    notes: str | None
    figures: list[dict[str, Any]]


@dataclass
class Model:
    card: Card
    path: Path

    @cached_property
    def estimator(self) -> Any:
        from earlybell_ml import storage

        return storage.load(self.path.with_suffix(".skops"))


def stored_models(folder: Path, as_of: date) -> list[Model]:
    """Oldest first, without those trained as of a later day."""
    models = [Model(Card.model_validate_json(path.read_bytes()), path) for path in sorted(folder.glob("[0-9]*.json"))]
    return [model for model in models if model.card.trained_on <= as_of]


def store(folder: Path, run_id: int, card: Card, estimator: Any) -> Model:
    from earlybell_ml import storage

    model = Model(card, folder / f"{run_id:08}-{card.model_id}.json")
    with atomically(model.path.with_suffix(".skops")) as draft:
        storage.save(estimator, draft)
    # The card comes last: a model without one was never stored.
    with atomically(model.path) as draft:
        draft.write_text(card.model_dump_json(indent=1), encoding="utf-8")
    model.estimator = estimator
    return model
