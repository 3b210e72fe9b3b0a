"""Whether a task uses a stored model, trains a new one or goes without, and what is recorded of each."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from earlybell import __version__
from earlybell.fingerprints import estimators_fingerprint, fingerprint
from earlybell.intake import deliveries
from earlybell.learning.context import TaskContext
from earlybell.learning.models import Card, Model, Trained, store, stored_models

if TYPE_CHECKING:
    from earlybell_ml.evaluation import Backtest


def skip(context: TaskContext, target: str, reason: str, population: str = "all") -> None:
    row = {"target": target, "population": population, "skipped_because": reason, "version": __version__}
    context.note("models", row | {"model_id": fingerprint(context.task, row)})


def current_model(
    context: TaskContext,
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

    lineage = fingerprint(context.task, target, population, settings, __version__, estimators_fingerprint())
    labels = int(pd.util.hash_pandas_object(outcomes, index=False).sum())
    model_id = fingerprint(lineage, labels, sorted(inputs))
    folder = context.project.record / "models" / context.task
    in_force = [delivery.number for delivery in deliveries(context.project)]
    # A model that has learnt from a delivery since taken back is neither used nor built on.
    kin = [
        model
        for model in stored_models(folder, context.as_of)
        if model.card.lineage == lineage and {*model.card.deliveries} <= {*in_force}
    ]
    model = next((model for model in reversed(kin) if model.card.model_id == model_id), None)
    if model is None:
        try:
            trained = train(next((model for model in reversed(kin) if {*model.card.inputs} <= {*inputs}), None))
        except TooFewOutcomesError as error:
            skip(context, target, str(error), population)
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
            trained_on=context.as_of,
        )
        if trained.held_out is not None:
            context.add("held_out", trained.held_out.assign(model_id=model_id), f"{context.task}-{model_id}")
        model = store(folder, context.run_id, card, trained.estimator)
    context.note("models", model.card.model_dump(exclude={"figures", "deliveries"}) | {"inputs": ", ".join(inputs)})
    context.note("backtests", *(row | {"model_id": model_id} for row in model.card.figures))
    return model


def from_backtest(
    context: TaskContext, result: "Backtest", terms: Mapping[int, str], parts: Mapping[str, Any] | None = None
) -> Trained:
    """Describe a backtest's model. `terms` names its periods, and `parts` are masks to give figures for."""
    figures = result.figures(context.settings.warnings.shares.at_or_above, parts)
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
