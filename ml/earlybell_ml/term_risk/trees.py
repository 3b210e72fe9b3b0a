"""Boosted trees."""

from typing import Self

import lightgbm
import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin

from earlybell_ml.arrays import Floats, Mask, both_classes

ENOUGH_SAFE_ROWS = 75_000


class BoostedRisk(ClassifierMixin, BaseEstimator):
    """Small, randomised, strongly smoothed trees, since a few thousand cases are all that most histories hold.

    Where a poor `next_mark` is what the risk is, a near miss counts in part, which makes much more of those cases.
    """

    def __init__(
        self, rounds: int = 280, learning_rate: float = 0.055, leaves: int = 24, random_state: int = 0
    ) -> None:
        self.rounds = rounds
        self.learning_rate = learning_rate
        self.leaves = leaves
        self.random_state = random_state

    def fit(
        self, X: pd.DataFrame, y: Mask, sample_weight: Floats | None = None, next_mark: Floats | None = None
    ) -> Self:
        self.classes_ = np.array([False, True])
        self.columns_ = list(X.columns)
        self.categories_ = {name: sorted(X[name].dropna().unique()) for name in X if not is_numeric_dtype(X[name])}
        cases = min(y.sum(), (~y).sum())
        parameters = {
            "objective": "cross_entropy",
            "learning_rate": self.learning_rate,
            "num_leaves": int(np.clip(np.sqrt(cases) / 3, 3, self.leaves)),
            "min_data_in_leaf": int(np.clip(len(y) // 100, 10, 100)),
            "lambda_l2": 30,
            "feature_fraction": 0.4,
            "extra_trees": True,
            "max_bin": 63,
            "bin_construct_sample_cnt": 20_000,
            "cat_smooth": 50,
            "cat_l2": 50,
            "seed": self.random_state,
            "deterministic": True,
            "force_col_wise": True,
            "verbosity": -1,
        }
        categorical = [place for place, name in enumerate(self.columns_) if name in self.categories_]
        labels = _softened(y, next_mark)
        # In a long history, a share of the many safe rows stands in for all of them.
        chance = (
            (ENOUGH_SAFE_ROWS / len(y) + 2 * labels).clip(max=1) if len(y) > 2 * ENOUGH_SAFE_ROWS else np.ones(len(y))
        )
        kept = np.random.default_rng(self.random_state).random(len(y)) < chance
        weight = (1 if sample_weight is None else sample_weight) / chance
        rows = lightgbm.Dataset(
            self._matrix(X[kept]), labels[kept], weight=weight[kept], categorical_feature=categorical
        )
        self.booster_ = lightgbm.train(parameters, rows, self.rounds)
        return self

    def predict_proba(self, X: pd.DataFrame) -> Floats:
        return both_classes(np.asarray(self.booster_.predict(self._matrix(X))))

    def _matrix(self, X: pd.DataFrame) -> Floats:
        codes = {str(name): pd.Index(known).get_indexer(pd.Index(X[name])) for name, known in self.categories_.items()}
        return X[self.columns_].assign(**codes).to_numpy(dtype=np.float32, na_value=np.nan)


def _softened(y: Mask, next_mark: Floats | None) -> Floats:
    """The label, as a smooth step in the mark at the point where cases end."""
    known = np.zeros(len(y), dtype=bool) if next_mark is None else ~np.isnan(next_mark)
    if next_mark is None or min(known[y].mean(), known[~y].mean()) < 0.5 or not np.nanstd(next_mark):
        return y.astype(float)
    badness = next_mark * np.sign(next_mark[known & y].mean() - next_mark[known & ~y].mean()) / np.nanstd(next_mark)
    step = expit((badness - np.quantile(badness[known], 1 - y[known].mean())) / 0.3)
    return np.where(known, 0.8 * step + 0.2 * y, y)
