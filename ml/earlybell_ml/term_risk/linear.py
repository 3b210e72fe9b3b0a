"""Logistic regression on any of a frame's columns: on the GPA alone, it is the plain rule."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression

from earlybell_ml.arrays import Floats, Mask, both_classes
from earlybell_ml.term_risk.encoding import GrowingEncoder


class LogisticRisk(ClassifierMixin, BaseEstimator):
    """Monotone in each input, in whichever direction the outcomes show, so lower-is-better scales need no care.

    With none of its `columns` to go on, it gives everyone the base rate.
    """

    def __init__(self, columns: Sequence[str] | None = None, strength: float = 0.1) -> None:
        self.columns = columns
        self.strength = strength

    def fit(self, X: pd.DataFrame, y: Mask) -> Self:
        self.classes_ = np.array([False, True])
        self.encoder_ = GrowingEncoder().fit(X if self.columns is None else X.filter(list(self.columns)))
        self.coef_, self.intercept_ = np.zeros(0), float(np.log(y.mean() / (1 - y.mean())))
        if self.encoder_.outputs_:
            fitted = LogisticRegression(C=self.strength, solver="newton-cholesky", tol=1e-3)
            fitted.fit(self.encoder_.transform(X).astype(float), y)
            self.coef_, self.intercept_ = fitted.coef_[0], float(fitted.intercept_[0])
        return self

    def predict_proba(self, X: pd.DataFrame) -> Floats:
        return both_classes(expit(self.encoder_.transform(X) @ self.coef_ + self.intercept_))


def gpa_rule() -> LogisticRisk:
    """What a registrar would do without a model: rank students by cumulative GPA."""
    return LogisticRisk(columns=("cumulative_mark",))
