"""Whether segments say more than bands of one input would."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from earlybell_ml.arrays import Integers
from earlybell_ml.segments.cmeans import FuzzyCMeans
from earlybell_ml.segments.encoding import is_number, numbers_of
from earlybell_ml.segments.relevance import explained
from earlybell_ml.segments.sweep import Doubles


@dataclass
class Telling:
    """The shares of variance that a grouping explains: of the outcome, and on average of the other numeric inputs."""

    outcome: float
    others: float


def telling(groups: Integers, X: pd.DataFrame, outcome: Doubles, column: str) -> Telling:
    others = [numbers_of(X[name]) for name in X.columns.drop(column) if is_number(X[name]) and X[name].nunique() > 1]
    shares = [explained(groups[~np.isnan(values)], values[~np.isnan(values)]) for values in others]
    return Telling(explained(groups, outcome), float(np.mean(shares or [0])))


def best_bands(X: pd.DataFrame, outcome: Doubles, column: str, count: int) -> Telling:
    """Of bands of equal size and bands by k-means, those that explain more of the outcome."""
    values = numbers_of(X[column])
    values = np.where(np.isnan(values), np.nanmedian(values), values)
    equal = np.searchsorted(np.quantile(values, np.arange(1, count) / count), values)
    natural = FuzzyCMeans(count, fuzziness=1, tol=1e-3).fit(values[:, None]).labels_
    return telling(max(equal, natural, key=lambda bands: explained(bands, outcome)), X, outcome, column)
