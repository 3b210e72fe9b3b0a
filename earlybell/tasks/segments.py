"""Which kinds of student there are, by what bears on their next term's average."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from earlybell.learning.context import TaskContext
from earlybell.learning.models import Model, Trained
from earlybell.learning.training import current_model, skip
from earlybell.settings import Settings
from earlybell.tasks.segment_words import labels, wording
from earlybell_ml.evaluation.examples import too_few

if TYPE_CHECKING:
    from earlybell_ml.segments.segmenter import Segmenter

KEY = ["student_id", "career", "term"]
TARGET = "segments"
# With fewer, all of them go to levels of GPA.
FEWEST_SEGMENTS = 6
# Earlier terms that have no segments yet are placed too, only so that there are moves to show.
BACKFILLED_TERMS = 4
# Segments stay as they are until new ones would explain this much more of the newest outcomes' variance.
WORTH_A_CHANGE = 0.03


def run(context: TaskContext) -> None:
    features = context.frame("from segment_features order by term_index, student_id, career")
    is_latest, is_labelled = features["terms_ago"] == 0, features["next_mark"].notna()
    if reason := too_few(is_labelled.sum()):
        skip(context, TARGET, reason)
        return
    if not is_latest.any():
        skip(context, TARGET, "the latest finished term has no students still to follow")
        return
    X = inputs_of(features, context.settings)
    earlier = _earlier_segments(context)
    history = features[is_labelled].merge(earlier, on=KEY, how="left").set_axis(features.index[is_labelled])
    count = context.settings.segments.count or (int(earlier["segment_count"].iloc[0]) if len(earlier) else None)
    model = current_model(
        context,
        TARGET,
        lambda previous: _train(context, X[is_labelled], history, count, previous),
        outcomes=history[[*KEY, "next_mark"]],
        inputs=list(X.columns),
        settings=context.settings.model_dump(include={"segments", "grading", "dimensions"}),
    )
    if model is None:
        return
    is_unplaced = (features["terms_ago"] <= BACKFILLED_TERMS) & ~features["term"].isin(earlier["term"].unique())
    placed = is_latest | is_unplaced
    _save(context, model.estimator, model.card.model_id, features[placed], X[placed])


def inputs_of(features: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """The inputs that are known of someone today, under their labels. None comes from the students export."""
    names = labels(settings.grading)
    known = features.loc[features["terms_ago"] == 0, list(names)].dropna(axis=1, how="all").columns
    return features[known].rename(columns=names).astype(float)


def new_segmenter(settings: Settings, count: int | None) -> "Segmenter":
    from earlybell_ml.segments.segmenter import Segmenter

    method = settings.segments.model_dump(exclude={"count"})
    return Segmenter(count, fewest_segments=FEWEST_SEGMENTS, tempered=True, wording=wording(settings.grading), **method)


def _earlier_segments(context: TaskContext) -> pd.DataFrame:
    """Each student's own segment in the terms saved so far, the latest saved first."""
    saved = context.saved("segment_memberships").sql_query()
    return context.frame(f"""
        select student_id, career, term, arg_max(segment, (membership, -segment)) as segment, count(*) as segment_count
        from (from ({saved}) qualify run_id = max(run_id) over (partition by term))
        group by all order by max(run_id) desc
    """)


def _train(
    context: TaskContext, X: pd.DataFrame, history: pd.DataFrame, count: int | None, previous: Model | None
) -> Trained:
    from earlybell_ml.evaluation import TooFewOutcomesError
    from earlybell_ml.segments.relevance import explained
    from earlybell_ml.segments.segmenter import UnfitError

    outcome = history["next_mark"].to_numpy(float)
    # New segments start from what was published, so their numbers outlive upgrades and changed settings.
    like = history["segment"].where(history["segment_count"] == count).fillna(0)
    segmenter = new_segmenter(context.settings, count)
    try:
        segmenter.fit(X, outcome, history["student_id"], like)
    except UnfitError as error:
        raise TooFewOutcomesError(str(error)) from None
    trained = _described(segmenter, X, history, labels(context.settings.grading)["cumulative_mark"])
    if previous is None or len(previous.estimator.names_) != len(segmenter.names_):
        return trained
    newest = (history["term"] == history["term"].iloc[-1]).to_numpy()
    old, new = (explained(own.predict(X[newest]), outcome[newest]) for own in (previous.estimator, segmenter))
    # The new ones have seen these outcomes, and the old have not.
    flattery = explained(segmenter.predict(X), outcome) - segmenter.quality_.explained
    if new - flattery - old > WORTH_A_CHANGE:
        return trained
    kept = previous.card.model_dump(include={"chosen", "trained_through", "outcomes", "held_out_by", "notes"})
    return Trained(previous.estimator, figures=pd.DataFrame(previous.card.figures), **kept)


def _described(segmenter: "Segmenter", X: pd.DataFrame, history: pd.DataFrame, mark: str) -> Trained:
    """The plain rule that segments must beat is as many bands of the cumulative mark."""
    from earlybell_ml.segments.bands import best_bands, telling

    outcome, count, notes = history["next_mark"].to_numpy(float), len(segmenter.names_), segmenter.cautions
    shares = {"blend": segmenter.quality_.explained}
    if mark in X and X[mark].notna().any():
        ours, bands = telling(segmenter.predict(X), X, outcome, mark), best_bands(X, outcome, mark, count)
        shares["rule"] = bands.outcome
        notes.append(
            f"The segments explain {shares['blend']:.0%} of the variance in next term's {mark} and {ours.others:.0%} "
            f"in the other inputs; {count} bands of {mark} explain {bands.outcome:.0%} and {bands.others:.0%}."
        )
    figures = [{"candidate": name, "rmse": outcome.std() * np.sqrt(1 - share)} for name, share in shares.items()]
    figures += [{"candidate": score.name, "rmse": score.rmse, "mae": score.mae} for score in segmenter.scores_]
    return Trained(
        estimator=segmenter,
        chosen=f"{count} segments, weighted by {segmenter.scores_[0].name} regression",
        trained_through=history["term"].iloc[-1],
        outcomes=len(history),
        figures=pd.DataFrame(figures).assign(term=None, part="all", outcomes=segmenter.rows_),
        held_out_by="students",
        notes=" ".join(notes) or None,
    )


def _save(context: TaskContext, segmenter: "Segmenter", model_id: str, rows: pd.DataFrame, X: pd.DataFrame) -> None:
    shares, is_latest = segmenter.predict_proba(X), (rows["terms_ago"] == 0).to_numpy()
    count, term = shares.shape[1], rows["term"].iloc[-1]
    memberships = rows[KEY].assign(is_backfilled=~is_latest).iloc[np.arange(len(rows)).repeat(count)]
    segments = np.tile(np.arange(1, count + 1), len(rows))
    context.save("segment_memberships", memberships.assign(segment=segments, membership=shares.ravel().round(6)))
    profiles = segmenter.profiles(X[is_latest], np.full(is_latest.sum(), np.nan), shares[is_latest])
    described = pd.DataFrame(
        {
            "segment": [profile.segment for profile in profiles],
            "segment_name": segmenter.names_,
            "usual_next_mark": np.array(segmenter.outcomes_, dtype=float).round(6),
            "traits": [json.dumps([asdict(trait) for trait in profile.notable]) for profile in profiles],
        }
    )
    caution = " ".join(segmenter.cautions) or None
    context.save("segment_profiles", described.assign(term=term, caution=caution, model_id=model_id))
