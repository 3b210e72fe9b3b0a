"""Frames of numbers, gaps and categories as the dense matrix that a network or a regression needs."""

from typing import Self

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from sklearn.base import BaseEstimator, TransformerMixin

from earlybell_ml.arrays import Floats


class GrowingEncoder(TransformerMixin, BaseEstimator):
    """Standardises numbers, flags their gaps, and gives each common category a column.

    `partial_fit` only ever appends columns, so whatever was learnt on the earlier ones stays valid.
    """

    def __init__(self, categories: int = 40, smallest_category: int = 50) -> None:
        self.categories = categories
        self.smallest_category = smallest_category

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        self.outputs_: list[tuple[str, str, str]] = []
        self.scales_: dict[str, tuple[float, float]] = {}
        return self.partial_fit(X)

    def partial_fit(self, X: pd.DataFrame, y: object = None) -> Self:
        for name in X.columns:
            self.outputs_ += [output for output in self._outputs_of(name, X[name]) if output not in self.outputs_]
        return self

    def transform(self, X: pd.DataFrame) -> Floats:
        encoded = np.zeros((len(self.outputs_), len(X)), dtype=np.float32)
        for column, (name, form, category) in zip(encoded, self.outputs_, strict=True):
            if form == "category":
                column[:] = (X[name] == category).to_numpy(dtype=bool, na_value=False)
            elif form == "gap":
                column[:] = X[name].isna()
            else:
                mean, spread = self.scales_[name]
                np.clip((X[name].to_numpy(dtype=np.float32, na_value=mean) - mean) / spread, -5, 5, out=column)
        return np.ascontiguousarray(encoded.T)

    def _outputs_of(self, name: str, values: pd.Series) -> list[tuple[str, str, str]]:
        if not is_numeric_dtype(values):
            counts = values.value_counts().sort_index().nlargest(self.categories)
            return [(name, "category", str(category)) for category in counts.index[counts >= self.smallest_category]]
        if values.isna().all():
            return []
        self.scales_.setdefault(name, (float(values.mean()), float(values.std(ddof=0)) or 1.0))
        return [(name, "number", ""), *([(name, "gap", "")] if values.hasnans else [])]
