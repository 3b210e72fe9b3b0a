"""What the candidates have in common, and the two that need little code: a plain rule and boosted trees."""

from collections.abc import Iterator
from typing import Any, Self

import lightgbm
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator

from earlybell_ml.arrays import Floats, Integers, Mask
from earlybell_ml.grades.inputs import plain_features


def rows_by_matrix(X: pd.DataFrame) -> Iterator[tuple[int, Integers]]:
    for matrix, rows in X.groupby("matrix").indices.items():
        if matrix != -1:
            yield int(str(matrix)), np.asarray(rows)


def is_newcomer(X: pd.DataFrame) -> Mask:
    return np.asarray(X.grades_known == 0)


class Candidate(BaseEstimator):
    """Predicts a merit, or the chance of failing if it was fitted on booleans."""

    def fit(self, X: pd.DataFrame, y: NDArray[Any]) -> Self:
        self.is_risk_ = bool(y.dtype == np.bool_)
        self._fit(X, y.astype(float))
        return self

    def predict(self, X: pd.DataFrame) -> Floats:
        return self._predict(X).clip(0, 1)

    def predict_proba(self, X: pd.DataFrame) -> Floats:
        risk = self.predict(X)
        return np.column_stack([1 - risk, risk])

    def _fit(self, X: pd.DataFrame, y: Floats) -> None:
        pass

    def _predict(self, X: pd.DataFrame) -> Floats:
        raise NotImplementedError


class Averages(Candidate):
    """The plain rule: the course's level, plus how far above or below classmates the student has been."""

    def _predict(self, X: pd.DataFrame) -> Floats:
        merit = (X.grade_level + X.mean_deviation.fillna(0)).to_numpy(float)
        return 1 - merit if self.is_risk_ else merit


class Trees(Candidate):
    """Boosted trees over all courses at once. For a grade they learn what the strengths get wrong.

    Newcomers get trees of their own, if they are enough: theirs is a different question, which would use up the splits.
    """

    def _fit(self, X: pd.DataFrame, y: Floats) -> None:
        self.features_ = plain_features(X)
        inputs, targets, newcomer = X[self.features_].to_numpy(np.float32), y - self._start(X), is_newcomer(X)
        apart = min(newcomer.sum(), (~newcomer).sum()) >= 500
        kinds = [~newcomer, newcomer] if apart else [np.ones(len(y), bool)]
        self.boosters_ = [self._boost(inputs[rows], targets[rows]) for rows in kinds]

    def _predict(self, X: pd.DataFrame) -> Floats:
        inputs, result = X[self.features_].to_numpy(np.float32), self._start(X)
        kinds = np.minimum(is_newcomer(X), len(self.boosters_) - 1)
        for kind in np.unique(kinds):
            result[kinds == kind] += np.asarray(self.boosters_[kind].predict(inputs[kinds == kind]))
        return result

    def _boost(self, inputs: Floats, targets: Floats) -> lightgbm.Booster:
        settings = {
            "objective": "binary" if self.is_risk_ else "l2",
            "learning_rate": 0.08,
            "num_leaves": 12,
            "min_data_in_leaf": int(np.clip(len(targets) // 50, 10, 100)),
            "feature_fraction": 0.5,
            "lambda_l2": 30,
            "max_bin": 63,
            "extra_trees": True,
            "deterministic": True,
            "force_col_wise": True,
            "verbose": -1,
        }
        return lightgbm.train(settings, lightgbm.Dataset(inputs, targets), num_boost_round=100)

    def _start(self, X: pd.DataFrame) -> Floats:
        return np.zeros(len(X)) if self.is_risk_ else np.array(X.expected, dtype=float)
