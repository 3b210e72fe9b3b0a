"""A weighted mean of candidates, with the weights learnt on outcomes that none of them has seen."""

from collections.abc import Collection, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.base import BaseEstimator

from earlybell_ml.arrays import Floats
from earlybell_ml.evaluation.calibration import Calibrator, log_loss

# A candidate with less weight than this is not worth fitting again and running.
SMALLEST_WEIGHT = 0.05
SMALLEST_WEIGHT_IF_COSTLY = 0.2
BATCH = 50_000  # rows predicted at a time, which bounds memory


def scores_of(estimator: Any, X: pd.DataFrame, is_risk: bool) -> Floats:
    return np.asarray(estimator.predict_proba(X)[:, 1] if is_risk else estimator.predict(X), dtype=float)


class Blend(BaseEstimator):
    """Risks are calibrated one by one, averaged as log-odds, and calibrated again. Values are averaged.

    `backtest` gives it `estimators_`, fitted on all the history, and for those that learn by increments
    `rehearsals_`, their copies that have not seen the held-out terms.
    """

    estimators_: dict[str, Any]
    rehearsals_: dict[str, Any]

    def weigh(self, scores: Mapping[str, Floats], y: NDArray[Any], costly: Collection[str] = ()) -> Self:
        self.is_risk_ = bool(y.dtype == np.bool_)
        self.base_rate_ = float(y.mean())
        self.calibrators_ = {name: Calibrator().fit(score, y) for name, score in scores.items() if self.is_risk_}
        weights = self._best_weights(scores, y)
        smallest = {name: SMALLEST_WEIGHT_IF_COSTLY if name in costly else SMALLEST_WEIGHT for name in scores}
        kept = {name: score for name, score in scores.items() if weights[name] >= smallest[name]}
        self.weights_ = self._best_weights(kept, y)
        if self.is_risk_:
            self.calibrator_ = Calibrator().fit(expit(self._mean(scores)), y)
        return self

    def combine(self, scores: Mapping[str, Floats]) -> Floats:
        mean = self._mean(scores)
        return self.calibrator_.predict(expit(mean)) if self.is_risk_ else mean

    def predict(self, X: pd.DataFrame) -> Floats:
        """The calibrated probability of a risk, or the value."""
        if len(X) > BATCH:
            return np.concatenate([self.predict(X.iloc[at : at + BATCH]) for at in range(0, len(X), BATCH)])
        return self.combine({name: scores_of(self.estimators_[name], X, self.is_risk_) for name in self.weights_})

    def _on_common_scale(self, name: str, score: Floats) -> Floats:
        return self.calibrators_[name].log_odds(score) if self.is_risk_ else score

    def _mean(self, scores: Mapping[str, Floats]) -> Floats:
        return np.asarray(sum(w * self._on_common_scale(name, scores[name]) for name, w in self.weights_.items()))

    def _best_weights(self, scores: Mapping[str, Floats], y: NDArray[Any]) -> dict[str, float]:
        columns = np.column_stack([self._on_common_scale(name, score) for name, score in scores.items()])
        even, spread = np.full(len(scores), 1 / len(scores)), float(np.var(y)) or 1.0

        def loss(weights: Floats) -> tuple[float, Floats]:
            mean = columns @ weights
            if self.is_risk_:
                value, gradient = log_loss(mean, y)
            else:
                value, gradient = float(np.mean((mean - y) ** 2)) / (2 * spread), (mean - y) / (spread * len(y))
            # A pull to even weights, worth about one outcome, decides between candidates that tie.
            away = weights - even
            return value + away @ away / len(y), gradient @ columns + 2 * away / len(y)

        total = {"type": "eq", "fun": lambda weights: weights.sum() - 1}
        found = minimize(loss, even, jac=True, bounds=[(0, 1)] * len(even), constraints=total, tol=1e-10).x
        return dict(zip(scores, (found / found.sum()).tolist(), strict=True))
