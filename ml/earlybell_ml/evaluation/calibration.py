"""Turning scores into probabilities that come true as often as they say."""

from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.base import BaseEstimator

from earlybell_ml.arrays import Floats, Mask

EDGE = 1e-6


def log_loss(log_odds: Floats, y: Mask) -> tuple[float, Floats]:
    """The mean loss, and its gradient by each row's log-odds."""
    # One exponential serves both. This is where calibrating and blending spend their time.
    small = np.exp(-np.abs(log_odds))
    is_likely = log_odds > 0
    loss = np.log1p(small).sum() + log_odds @ (is_likely.astype(float) - y)
    return float(loss / len(y)), (np.where(is_likely, 1, small) / (1 + small) - y) / len(y)


class Calibrator(BaseEstimator):
    """Beta calibration: log-odds = a·ln(p) − b·ln(1 − p) + c, with a and b never negative.

    It keeps the order of the scores, makes no ties as isotonic regression would, and can leave them unchanged.
    """

    def fit(self, scores: Floats, y: Mask) -> Self:
        terms, unchanged = self._terms(scores), np.array([1.0, 1.0, 0.0])
        pull = 0.5 / len(y)  # a weak prior, which keeps a small or separable sample from giving certainties

        def loss(coef: Floats) -> tuple[float, Floats]:
            value, gradient = log_loss(terms @ coef, y)
            return value + pull * np.sum((coef - unchanged) ** 2), gradient @ terms + 2 * pull * (coef - unchanged)

        bounds = [(1e-3, None), (1e-3, None), (None, None)]
        self.coef_ = minimize(loss, unchanged, jac=True, method="L-BFGS-B", bounds=bounds).x
        return self

    def log_odds(self, scores: Floats) -> Floats:
        return np.asarray(self._terms(scores) @ self.coef_)

    def predict(self, scores: Floats) -> Floats:
        return np.asarray(expit(self.log_odds(scores)))

    @staticmethod
    def _terms(scores: Floats) -> Floats:
        p = np.clip(np.asarray(scores, dtype=float), EDGE, 1 - EDGE)
        return np.column_stack([np.log(p), -np.log1p(-p), np.ones(len(p))])
