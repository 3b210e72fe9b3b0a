"""Who will not pass a running course, and who will fall silent in it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from earlybell.learning.context import TaskContext
from earlybell.learning.models import Model, Trained
from earlybell.learning.training import current_model, from_backtest, skip
from earlybell.settings.dropout import Dropout
from earlybell.settings.warnings import PredictedKind
from earlybell.tasks.dropout_inputs import NOT_INPUTS, batches, read_features, with_days, with_events

TARGETS: tuple[PredictedKind, ...] = ("does_not_pass", "goes_silent")
AUDITION_REGISTRATIONS = 10_000
KEY = ["student_id", "career", "term", "course_id", "week"]
PARTS = {"weeks 1-2": (1, 2), "weeks 3-4": (3, 4), "weeks 5-8": (5, 8), "weeks 9-16": (9, 16), "weeks 17+": (17, 999)}


def run(context: TaskContext) -> None:
    if reason := _nothing_to_score(context):
        for target in TARGETS:
            skip(context, target, reason)
        return
    current = read_features(context, "current")
    context.check("features/dropout", current)
    inputs, history = list(current.columns.drop(NOT_INPUTS)), cache(partial(_history, context))
    models = {target: model for target in TARGETS if (model := _model(context, target, history, inputs))}
    history.cache_clear()
    if not models:
        return
    current = with_events(context, "current", current)
    current = current.merge(context.frame("select registration_key, reasons from dropout_reasons"), how="left")
    scored = pd.concat(_score(context, models, rows) for rows in batches(current))
    context.save("dropout_risk", pd.concat(_risks(context, *chosen, scored) for chosen in models.items()))


def candidates(settings: Dropout, target: str, outcomes: int) -> dict[str, Any]:
    from earlybell_ml.dropout import InactivityRule, LSTNet, Perceptron, Trees

    # The network is slow, so it competes on a cap that grows with the history. Pinned, it has room to finish.
    max_days = settings.lstnet.max_days or (8_000_000 if settings.model == "lstnet" else min(4 * outcomes, 1_000_000))
    # A registration's result is the same in all its weeks, so it holds less to learn from than its rows suggest.
    perceptron = Perceptron(penalty=1.5) if target == "does_not_pass" else Perceptron(units=128, epochs=8, penalty=0.15)
    return {
        "rule": InactivityRule(),
        "trees": Trees(),
        "perceptron": perceptron,
        "lstnet": LSTNet(**settings.lstnet.model_dump() | {"max_days": max_days}),
    }


def _nothing_to_score(context: TaskContext) -> str | None:
    if context.frame("from int_activity_days limit 1").empty:
        return "no activity has been delivered"
    if context.frame("from dropout_reasons limit 1").empty:
        return "no running course has a full week of activity"
    return None


def _history(context: TaskContext) -> pd.DataFrame:
    """Days are slow to read and only LSTNet needs them, so at first they are read just for its audition."""
    rows = read_features(context, "example")
    if rows.empty:
        return rows
    rows = with_events(context, "example", rows)
    sample = rows[rows["registration_key"].factorize()[0] < AUDITION_REGISTRATIONS]
    return rows.assign(days=with_days(context, "example", sample)["days"])


def _model(context: TaskContext, target: str, history: Callable[[], pd.DataFrame], inputs: list[str]) -> Model | None:
    """A model is trained again when a term finishes, or a finished term's outcomes change by about a tenth.

    One that has only a running term to learn from is trained again each time that its outcomes double.
    """
    known = context.frame(
        """
        select term, is_finished, sum(outcomes) as outcomes, sum(dropouts) as dropouts
        from dropout_imbalance inner join int_dropout_training_terms using (term) where target = ? group by all
        """,
        [target],
    )
    step = np.log(np.where(known["is_finished"], 1.1, 2))
    outcomes = known.assign(**{name: np.log1p(known[name]) // step for name in ("outcomes", "dropouts")})
    outcomes["dropouts"] = outcomes["dropouts"].where(known["is_finished"], 0)
    train = partial(_train, context, target, history)
    settings = context.settings.model_dump(include={"dropout", "grading", "warnings"})
    return current_model(context, target, train, outcomes=outcomes, inputs=inputs, settings=settings)


def _train(context: TaskContext, target: str, history: Callable[[], pd.DataFrame], _: Model | None) -> Trained:
    from earlybell_ml.dropout.level import level_with_history
    from earlybell_ml.evaluation import Examples, TooFewOutcomesError, audition, backtest

    rows = history().dropna(subset=target)
    # A summer term is too small to choose a model by, so it is held out with the regular term before it.
    period = rows["regular_index"].to_numpy(int)
    X = rows.drop(columns=NOT_INPUTS)
    examples = Examples(X, rows[target].to_numpy(bool), period, *rows[["student_id", "course_id"]].to_numpy().T)
    # Forty weeks of five students are not two hundred outcomes, so each registration counts once for each it had.
    if shortfall := examples.shortfall(np.flatnonzero(~rows.duplicated(["registration_key", target]))):
        raise TooFewOutcomesError(shortfall)
    settings = context.settings.dropout
    entrants, has_days = candidates(settings, target, len(rows)), rows["days"].notna().to_numpy()
    compare = partial(backtest, pinned=settings.model, costly=["lstnet"])
    tried, has_place = pd.DataFrame(), has_days.all() or settings.model == "lstnet"
    if not has_place:
        result = compare({name: own for name, own in entrants.items() if name != "lstnet"}, examples)
        tried, is_worth_it = audition("lstnet", entrants["lstnet"], result, has_days)
        has_place = is_worth_it and not settings.model
    if has_place:
        if not has_days.all():
            X["days"] = pd.concat(with_days(context, "example", batch)["days"] for batch in batches(rows))
        result = compare(entrants, examples)
    level_with_history(result.model, X, examples.y)
    parts = {name: rows["week"].between(*weeks).to_numpy() for name, weeks in PARTS.items()}
    terms = {int(number): rows["term"][period == number].mode()[0] for number in np.unique(period)}
    trained = from_backtest(context, result, terms, parts)
    return replace(trained, figures=pd.concat([trained.figures, tried.assign(part="a sample")], ignore_index=True))


def _score(context: TaskContext, models: dict[PredictedKind, Model], rows: pd.DataFrame) -> pd.DataFrame:
    """A column of probabilities per target."""
    if any("lstnet" in model.estimator.weights_ for model in models.values()):
        rows = with_days(context, "current", rows)
    scored = rows[[*KEY, "reasons", "week_end", "was_active"]]
    for target, model in models.items():
        scored[target] = model.estimator.predict(rows) if model.card.beats_base_rate else model.estimator.base_rate_
    return scored


def _risks(context: TaskContext, target: PredictedKind, model: Model, scored: pd.DataFrame) -> pd.DataFrame:
    rows = scored[scored["was_active"]] if target == "goes_silent" else scored
    is_informed = bool(model.card.beats_base_rate) and len(rows) > 0
    risks = rows[[*KEY, "reasons"]].assign(
        target=target,
        probability=rows[target].round(6),
        is_informed=is_informed,
        activity_through=rows["week_end"],
        model_id=model.card.model_id,
    )
    if is_informed:
        for term, of_term in risks.groupby("term"):
            context.fix_thresholds(target, str(term), of_term, anew=True)
    return risks
