"""Candidates earn their place on the institution's own latest terms."""

import copy
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from earlybell_ml.arrays import Floats, Integers
from earlybell_ml.cores import side_by_side
from earlybell_ml.evaluation.blend import Blend, scores_of
from earlybell_ml.evaluation.examples import Examples, Fold
from earlybell_ml.evaluation.figures import beats_chance, figures

BLEND = "blend"


@dataclass(frozen=True)
class Backtest:
    """`held_out` has a column of calibrated predictions per candidate and for the blend, indexed by row number."""

    model: Blend
    examples: Examples
    folds: list[Fold]
    held_out: pd.DataFrame
    held_out_by: str
    notes: list[str]

    @property
    def beats_base_rate(self) -> bool:
        return beats_chance(self.examples.y[self.held_out.index], self.held_out[BLEND].to_numpy())

    def figures(
        self, shares: Mapping[str, float], parts: Mapping[str, NDArray[np.bool_]] | None = None
    ) -> pd.DataFrame:
        """A row per held-out period and candidate, and over all periods (a null period) for each of `parts`."""
        rows = self.held_out.index.to_numpy()
        period = self.examples.period[rows]
        slices: list[tuple[int | None, str, Integers]] = [(p, "all", rows[period == p]) for p in np.unique(period)]
        slices += [(None, "all", rows), *((None, name, rows[mask[rows]]) for name, mask in (parts or {}).items())]
        return pd.DataFrame(
            {"period": p, "part": part, "candidate": name}
            | figures(self.examples.y[chosen], self.held_out[name].reindex(chosen).to_numpy(), shares)
            for p, part, chosen in slices
            if len(chosen)
            for name in self.held_out
        )


def backtest(
    candidates: Mapping[str, Any],
    examples: Examples,
    *,
    pinned: str | None = None,
    caps: Mapping[str, int] | None = None,
    costly: Collection[str] = (),
    held_out_terms: int = 4,
    previous: Blend | None = None,
) -> Backtest:
    """Score the candidates, then blend them, or take the `pinned` one, and refit what was chosen on all rows.

    `caps` limits the rows that a slow candidate trains on, and one that is `costly` to run must earn more weight to
    be kept. A candidate with an `update(X, y, is_new, ...)` method learns by increments: from its copy in
    `previous`, and from the backtest's copy to the final one.
    Raise TooFewOutcomesError if there is too little to learn from.
    """
    held_out_by, folds = examples.folds(held_out_terms)
    trainer = _Trainer(examples, candidates, caps or {}, previous if held_out_by == "terms" else None)
    rows = np.concatenate([fold.test for fold in folds])
    y = examples.y[rows]
    scores = side_by_side({name: partial(trainer.rehearse, name, folds) for name in candidates})
    chosen = {pinned: scores[pinned]} if pinned else scores

    model = Blend().weigh(chosen, y, costly)
    model.rehearsals_ = dict(sorted(trainer.rehearsals.items())) if held_out_by == "terms" else {}
    # One that learns by increments is kept up even without weight, so that it need never start again.
    model.estimators_ = side_by_side(
        {name: partial(trainer.refit, name, model.rehearsals_.get(name)) for name in model.weights_ | model.rehearsals_}
    )
    halves = pd.factorize(examples.student[rows], sort=True)[0] % 2 == 0
    held_out = {name: _cross_fitted({name: score}, y, halves) for name, score in scores.items()}
    held_out[BLEND] = _cross_fitted(chosen, y, halves, costly)
    notes = sorted(trainer.notes)
    return Backtest(model, examples, folds, pd.DataFrame(held_out, index=rows).sort_index(), held_out_by, notes)


def audition(name: str, candidate: Any, result: Backtest, sample: NDArray[np.bool_]) -> tuple[pd.DataFrame, bool]:
    """Try a costly candidate beside a blend, on a sample. Give their figures, and whether it earns a place."""
    examples, folds = result.examples, [Fold(f.train[sample[f.train]], f.test[sample[f.test]]) for f in result.folds]
    if not all(map(examples.can_test, folds)):
        return pd.DataFrame(), True
    rows = np.concatenate([fold.test for fold in folds])
    y, own = examples.y[rows], _Trainer(examples, {name: candidate}, {}, None).rehearse(name, folds)
    scores = {BLEND: result.held_out[BLEND].reindex(rows).to_numpy(), name: own}
    table = pd.DataFrame({"candidate": key} | figures(y, score, {}) for key, score in scores.items())
    return table, name in Blend().weigh(scores, y, [name]).weights_


def _cross_fitted(
    scores: Mapping[str, Floats], y: NDArray[Any], halves: NDArray[np.bool_], costly: Collection[str] = ()
) -> Floats:
    """Each half of the students is blended and calibrated by the other, so the published figures do not flatter."""
    result = np.empty(len(y))
    for half in (halves, ~halves):
        other = ~half if (~half).any() else half
        blend = Blend().weigh({name: score[other] for name, score in scores.items()}, y[other], costly)
        result[half] = blend.combine({name: score[half] for name, score in scores.items()})
    return result


@dataclass
class _Trainer:
    examples: Examples
    candidates: Mapping[str, Any]
    caps: Mapping[str, int]
    previous: Blend | None
    rehearsals: dict[str, Any] = field(default_factory=dict)
    stored: dict[str, Any] = field(default_factory=dict)
    declined: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def rehearse(self, name: str, folds: list[Fold]) -> Floats:
        return np.concatenate([self._rehearse(name, fold) for fold in folds])

    def _rehearse(self, name: str, fold: Fold) -> Floats:
        """Train on the fold's earlier rows, and score its held-out ones."""
        X, y = self.examples.X.iloc[fold.test], self.examples.y[fold.test]
        old = self.previous.rehearsals_.get(name) if self.previous else None
        if old is not None and old.learnt_through_ > self.examples.period[fold.train].max():
            old = None  # it has seen terms that it may not see now
        new = self._train(name, fold.train, old)
        scores = scores_of(new, X, self.examples.is_risk)
        if old is not None and self.previous:
            old_scores = scores_of(old, X, self.examples.is_risk)
            self.stored[name] = self.previous.estimators_[name]
            if _merit(y, scores) < _merit(y, old_scores):
                new, scores = old, old_scores
                self.declined.add(name)
            verdict = "kept, as its update backtested worse" if name in self.declined else "updated"
            self.notes.append(f"the stored {name} was {verdict}")
        if hasattr(new, "update"):
            self.rehearsals[name] = new
        return scores

    def refit(self, name: str, rehearsal: Any) -> Any:
        if name in self.declined:
            return self.stored[name]
        return self._train(name, np.arange(len(self.examples.y)), self.stored.get(name, rehearsal))

    def _train(self, name: str, rows: Integers, start: Any) -> Any:
        period, through = self.examples.period, int(self.examples.period[rows].max())
        if len(rows) > self.caps.get(name, len(rows)):
            rows = np.sort(np.random.default_rng(0).choice(rows, self.caps[name], replace=False))
        estimator = clone(self.candidates[name]) if start is None else copy.deepcopy(start)
        X, y = self.examples.X.iloc[rows], self.examples.y[rows]
        extras = {key: value[rows] for key, value in self.examples.extras.items() if has_fit_parameter(estimator, key)}
        if start is None:
            estimator.fit(X, y, **extras)
        else:
            estimator.update(X, y, period[rows] > start.learnt_through_, **extras)
        estimator.learnt_through_ = through
        return estimator


def _merit(y: NDArray[Any], scores: Floats) -> float:
    measured = figures(y, scores, {})
    return measured["auc"] if "auc" in measured else -measured["rmse"]
