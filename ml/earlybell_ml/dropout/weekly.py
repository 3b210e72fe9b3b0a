"""The candidates that read a week's features rather than its days."""

import warnings
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from earlybell_ml.arrays import Floats, Mask
from earlybell_ml.denormals import flushing_denormals

MOST_LEVELS = 12
FEWEST_PER_LEVEL = 30


class Inputs(BaseEstimator):
    """Numbers as they are, and a flag for each common value of a text column. The `days` are left out.

    A missing number or column becomes the median. Were a model left to learn what a gap means, a course that sets
    no work would look like a whole class that hands none in.
    """

    def fit(self, X: pd.DataFrame) -> Self:
        sample = X.iloc[:: len(X) // 20_000 + 1].drop(columns="days", errors="ignore")
        numbers = sample.select_dtypes(["number", "bool"]).astype(np.float32)
        # What never varied has taught nothing, and must not start to matter when it does.
        medians = numbers.median()[numbers.min() < numbers.max()]
        self.medians_ = {str(name): float(median) for name, median in medians.items()}
        self.levels_ = [
            (name, str(level))
            for name in sample.columns.difference(numbers.columns)
            for level, count in sample[name].value_counts().head(MOST_LEVELS).items()
            if FEWEST_PER_LEVEL <= count < len(sample)
        ]
        return self

    def transform(self, X: pd.DataFrame) -> Floats:
        X = X.reindex(columns=list(dict.fromkeys([*self.medians_, *(name for name, _ in self.levels_)])))
        matrix = np.empty((len(X), len(self.medians_) + len(self.levels_)), dtype=np.float32, order="F")
        for column, (name, median) in enumerate(self.medians_.items()):
            matrix[:, column] = pd.to_numeric(X[name], errors="coerce").to_numpy(np.float32, na_value=median)
        for column, (name, level) in enumerate(self.levels_, len(self.medians_)):
            matrix[:, column] = X[name].isin([level])
        return matrix


class Risk(ClassifierMixin, BaseEstimator):
    """A subclass gives `_learn` and `_risk`."""

    def fit(self, X: pd.DataFrame, y: Mask) -> Self:
        self.classes_ = np.array([False, True])
        self._learn(X, np.asarray(y, dtype=bool))
        return self

    def predict_proba(self, X: pd.DataFrame) -> Floats:
        risk = self._risk(X)
        return np.column_stack([1 - risk, risk])

    def predict(self, X: pd.DataFrame) -> Mask:
        return self._risk(X) > 0.5

    def _learn(self, X: pd.DataFrame, y: Mask) -> None:
        raise NotImplementedError

    def _risk(self, X: pd.DataFrame) -> Floats:
        raise NotImplementedError


class InactivityRule(Risk):
    """The longer the silence, the higher the risk. It learns only what is usual, for a course without activity."""

    def _learn(self, X: pd.DataFrame, y: Mask) -> None:
        self.usual_days_ = float(X["days_inactive"].fillna(0).median())

    def _risk(self, X: pd.DataFrame) -> Floats:
        return np.asarray(expit(np.log1p(X["days_inactive"].to_numpy(float, na_value=self.usual_days_)) - np.log(14)))


class Trees(Risk):
    """Boosted trees over all weeks and courses. Splits are drawn at random, which carries better to a new term."""

    def __init__(self, *, rounds: int = 220, learning_rate: float = 0.1, random_state: int = 0) -> None:
        self.rounds = rounds
        self.learning_rate = learning_rate
        self.random_state = random_state

    def _learn(self, X: pd.DataFrame, y: Mask) -> None:
        import lightgbm

        self.inputs_ = Inputs().fit(X)
        rarer = min(y.sum(), (~y).sum())
        settings = {
            "objective": "binary",
            "learning_rate": self.learning_rate,
            "num_leaves": int(np.clip(np.sqrt(rarer) / 8, 4, 40)),
            "min_data_in_leaf": int(np.clip(len(y) / 200, 5, 200)),
            "feature_fraction": 0.3,
            "lambda_l2": 30,
            "extra_trees": True,
            "max_bin": 63,
            "bin_construct_sample_cnt": 20_000,
            "use_quantized_grad": True,
            "num_grad_quant_bins": 16,
            "force_col_wise": True,
            "deterministic": True,
            "seed": self.random_state,
            "verbosity": -1,
        }
        self.booster_ = lightgbm.train(settings, lightgbm.Dataset(self.inputs_.transform(X), y), self.rounds)

    def _risk(self, X: pd.DataFrame) -> Floats:
        return np.asarray(self.booster_.predict(self.inputs_.transform(X)))


class Perceptron(Risk):
    """A small network. It is smooth where trees are stepped, so the two err differently and blend well."""

    def __init__(self, *, units: int = 64, epochs: int = 4, penalty: float = 0.3, random_state: int = 0) -> None:
        self.units = units
        self.epochs = epochs
        self.penalty = penalty
        self.random_state = random_state

    def _learn(self, X: pd.DataFrame, y: Mask) -> None:
        self.inputs_ = Inputs().fit(X)
        self.scaler_ = StandardScaler().fit(self._compressed(X.iloc[:: len(X) // 50_000 + 1]))
        inputs = self._scaled(X)
        network = MLPClassifier(
            (self.units,), alpha=self.penalty, batch_size=min(512, len(y) // 20 + 1), random_state=self.random_state
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), flushing_denormals():
            # A second fit from a warm start is how scikit-learn lets Adam's rate fall at the end.
            network.set_params(learning_rate_init=3e-3, max_iter=self.epochs - 1).fit(inputs, y)
            network.set_params(learning_rate_init=3e-4, max_iter=1, warm_start=True).fit(inputs, y)
        self.coefs_, self.intercepts_ = network.coefs_, network.intercepts_

    def _risk(self, X: pd.DataFrame) -> Floats:
        hidden = np.maximum(self._scaled(X) @ self.coefs_[0] + self.intercepts_[0], 0)
        return np.asarray(expit(hidden @ self.coefs_[1] + self.intercepts_[1])[:, 0], dtype=float)

    def _compressed(self, X: pd.DataFrame) -> Floats:
        return np.asarray(np.arcsinh(self.inputs_.transform(X)))

    def _scaled(self, X: pd.DataFrame) -> Floats:
        return np.ascontiguousarray(self.scaler_.transform(self._compressed(X)).clip(-4, 4))
