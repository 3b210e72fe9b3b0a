"""Sharpening a forecast once the student has an interim grade in the course."""

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from earlybell_ml.arrays import Floats
from earlybell_ml.grades.candidate import Candidate
from earlybell_ml.grades.inputs import INTERIM


def with_interim(X: pd.DataFrame, rows: pd.DataFrame, before: pd.DataFrame) -> pd.DataFrame:
    """The rows of `before`, a forecast made without interim grades, that now have one."""
    chosen = before.index[rows.interim_failed[before.index].notna()]
    earlier = {"expected": before.merit[chosen], "risk_before": before.fail_probability[chosen]}
    return X.loc[chosen].assign(**earlier).join(rows.loc[chosen, INTERIM].astype(float))


class Unchanged(Candidate):
    """The plain rule: the forecast from before the term."""

    def _predict(self, X: pd.DataFrame) -> Floats:
        return np.array(X.risk_before if self.is_risk_ else X.expected, dtype=float)


class Sharpened(Candidate):
    """A regression on the earlier forecast and the interim grades, with few enough terms to learn from one semester."""

    def _fit(self, X: pd.DataFrame, y: Floats) -> None:
        regression = LogisticRegression() if self.is_risk_ else Ridge()
        self.model_ = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler(), regression)
        self.model_.fit(self._inputs(X), y)

    def _predict(self, X: pd.DataFrame) -> Floats:
        inputs = self._inputs(X)
        return np.asarray(self.model_.predict_proba(inputs)[:, 1] if self.is_risk_ else self.model_.predict(inputs))

    @staticmethod
    def _inputs(X: pd.DataFrame) -> Floats:
        # The less the transcript said, the more the interim grade is worth.
        surprise = (X.interim_merit - X.expected) / (1 + X.grades_known)
        return np.column_stack([X.expected, logit(X.risk_before.clip(1e-4, 1 - 1e-4)), surprise, X[INTERIM]])
