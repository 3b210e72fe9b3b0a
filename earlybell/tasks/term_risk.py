"""Who will have a poor term, and who will leave."""

from typing import Any

import numpy as np
import pandas as pd

from earlybell.learning.context import TaskContext
from earlybell.learning.models import Model, Trained
from earlybell.learning.predictors import with_predictors
from earlybell.learning.training import current_model, from_backtest, skip
from earlybell.settings.warnings import PredictedKind
from earlybell.tasks.term_risk_reasons import reasons
from earlybell_ml.drift import input_drift
from earlybell_ml.evaluation import Examples, backtest

KEY = ["student_id", "career", "term"]
NOT_INPUTS = ["student_id", "term", "term_index", "end_date", "is_latest", "is_continuing"]
CATEGORIES = ["career", "program", "program_family"]
TARGETS: tuple[PredictedKind, ...] = ("poor_term", "leaves")
# Earlier terms list next term's courses only for those who came, which would give `leaves` its answer.
ONLY_IF_ATTENDING = ["next_credits", "next_fail_rate", "next_hardest_fail_rate"]
HALF_LIFE_DAYS = 6 * 365
# The most rows that these two learn from, unless pinned. They are slow, and seldom weigh much in the blend.
CAPS = {"wils": 30_000, "logistic": 50_000}
MOST_ROWS = 400_000
NOT_ENOUGH_INFORMATION = "not enough information"


def run(context: TaskContext) -> None:
    features = read_features(context)
    context.check("features/term_risk", features)
    latest = features[features["is_latest"]]
    if latest.empty:
        for target in TARGETS:
            skip(context, target, "no regular term has finished with students still to follow")
        return
    risks = [risk for target in TARGETS if (risk := _predict(context, target, features)) is not None]
    if risks:
        context.save("term_risk", pd.concat(risks))
        history = features[features["is_continuing"] & ~features["is_latest"]]
        today = latest[latest["is_continuing"]].drop(columns=NOT_INPUTS).dropna(axis=1, how="all")
        # A programme's figures take only a few values, so any small move in one would look like a large shift.
        own = today.drop(columns=today.filter(regex="^program_").columns)
        drift = input_drift(history, history["term_index"].to_numpy(), own)
        context.save("input_drift", drift.assign(term=latest["term"].iloc[0]))


def read_features(context: TaskContext) -> pd.DataFrame:
    features = context.frame(
        f"from term_risk_features where is_latest or {_learnt_from(context)} order by term_index, student_id, career"
    )
    numbers = features.select_dtypes("number").columns.difference(NOT_INPUTS)
    features = features.astype(dict.fromkeys(numbers, "float32") | dict.fromkeys(CATEGORIES, "category"))
    return with_predictors(context, features)


def read_labelled(context: TaskContext, target: str, features: pd.DataFrame) -> pd.DataFrame:
    labels = context.frame(
        "select student_id, career, term, happened, known_on, next_mark from int_term_risk_labels "
        f"where target = ? and is_trainable and {_learnt_from(context)}",
        [target],
    )
    return features.merge(labels, on=KEY)


def usable_inputs(target: str, labelled: pd.DataFrame, today: pd.DataFrame) -> list[str]:
    """An input must vary in the history. One that nobody has today is kept only if recent terms have lacked it too."""
    unusable = NOT_INPUTS + (ONLY_IF_ATTENDING if target == "leaves" else [])
    was_lacking = (labelled.groupby("term_index").count().tail(2) == 0).any()
    return [
        name
        for name in today.columns.drop(unusable)
        if (today[name].notna().any() or was_lacking[name]) and labelled[name].nunique(dropna=False) > 1
    ]


def as_examples(target: str, labelled: pd.DataFrame, inputs: list[str]) -> Examples:
    period, known = (labelled[name].to_numpy("datetime64[D]").astype(int) for name in ("end_date", "known_on"))
    recency = 0.5 ** ((period.max(initial=0) - period) / HALF_LIFE_DAYS)
    extras = {"sample_weight": recency, "next_mark": labelled["next_mark"].to_numpy(float, na_value=np.nan)}
    if target == "leaves":  # those who leave a little later look much like those who leave now
        extras |= {"student": labelled.groupby(["student_id", "career"]).ngroup().to_numpy(), "period": period}
    happened, students = labelled["happened"].to_numpy(bool), labelled["student_id"].to_numpy()
    return Examples(labelled[inputs], happened, period, students, known=known, extras=extras)


def candidates() -> dict[str, Any]:
    from earlybell_ml.term_risk.linear import LogisticRisk, gpa_rule
    from earlybell_ml.term_risk.network import NetworkCommittee
    from earlybell_ml.term_risk.trees import BoostedRisk
    from earlybell_ml.term_risk.wils import Wils

    return {
        "rule": gpa_rule(),
        "logistic": LogisticRisk(),
        "trees": BoostedRisk(),
        "network": NetworkCommittee(),
        "wils": Wils(),
    }


def _learnt_from(context: TaskContext) -> str:
    return context.sample("term_risk_features where not is_latest", MOST_ROWS)


def _predict(context: TaskContext, target: PredictedKind, features: pd.DataFrame) -> pd.DataFrame | None:
    """Entering and returning students have a model of their own, since so much less is known of them."""
    if target == "leaves" and context.frame("from int_completions limit 1").empty:
        skip(context, target, "without a completions export, a graduate cannot be told from a leaver")
        return None
    labelled, scored = read_labelled(context, target, features), []
    for is_continuing, today in features[features["is_latest"]].groupby("is_continuing"):
        population = "continuing" if is_continuing else "entering"
        history = labelled[labelled["is_continuing"] == is_continuing]
        risk = today[KEY].assign(
            target=target, population=population, is_informed=False, reasons=NOT_ENOUGH_INFORMATION
        )
        if model := _model(context, target, population, history, usable_inputs(target, history, today)):
            risk = risk.assign(model_id=model.card.model_id, probability=model.estimator.base_rate_)
            if model.card.beats_base_rate:
                X = today[model.card.inputs]
                risk = risk.assign(is_informed=True, probability=model.estimator.predict(X))
                risk["reasons"] = reasons(model.estimator, X, risk["probability"], context.settings.grading)
        scored.append(risk)
    risks = pd.concat(scored)
    if "model_id" not in risks:
        return None
    risks["probability"] = risks["probability"].fillna(labelled["happened"].mean()).round(6)
    context.fix_thresholds(target, risks["term"].iloc[0], risks[risks["is_informed"]])
    return risks


def _model(
    context: TaskContext, target: str, population: str, history: pd.DataFrame, inputs: list[str]
) -> Model | None:
    def train(previous: Model | None) -> Trained:
        examples = as_examples(target, history, inputs)
        examples.folds(1)  # a history that is too short is skipped before torch is loaded
        result = backtest(
            candidates() if inputs else {"rule": candidates()["rule"]},
            examples,
            pinned=context.settings.term_risk.model if inputs else None,
            caps={name: rows for name, rows in CAPS.items() if name != context.settings.term_risk.model},
            previous=previous.estimator if previous else None,
        )
        is_late = (history["terms_enrolled"] >= 7) & (history["credits_attempted"] < history["mean_credits"] * 0.75)
        parts = {"first term": history["terms_enrolled"] == 1, "late term with few courses": is_late}
        terms = dict(zip(examples.period.tolist(), history["term"], strict=True))
        return from_backtest(context, result, terms, {name: mask.to_numpy() for name, mask in parts.items()})

    settings = context.settings.model_dump(include={"term_risk", "grading", "dimensions", "warnings"})
    outcomes = history[[*KEY, "happened"]]
    return current_model(
        context, target, train, outcomes=outcomes, inputs=inputs, settings=settings, population=population
    )
