"""Whether today's inputs still look like those that a model learnt from."""

import numpy as np
import pandas as pd

from earlybell_ml.arrays import Integers

# The population stability index above which a shift is usually called large.
LARGE_SHIFT = 0.25
RECENT_PERIODS = 4


def input_drift(history: pd.DataFrame, period: Integers, today: pd.DataFrame) -> pd.DataFrame:
    """Each numeric input's shift from the most similar recent term, beside the largest such shift among those terms.

    Comparing with the most similar term keeps the change from autumn to spring from counting as drift.
    """
    terms = [history[period == recent] for recent in np.unique(period)[-RECENT_PERIODS:]]
    rows = []
    for name in today.select_dtypes("number") if len(terms) == RECENT_PERIODS else ():
        edges = pd.concat([term[name] for term in terms]).quantile([0.2, 0.4, 0.6, 0.8]).dropna().unique()
        *past, present = [_shares(frame[name], edges) for frame in (*terms, today)]
        shift = min(_stability(present, other) for other in past)
        usual = max(min(_stability(one, other) for other in past if other is not one) for one in past)
        rows.append((name, round(shift, 4), round(usual, 4), shift > max(LARGE_SHIFT, 2 * usual)))
    return pd.DataFrame(rows, columns=["input", "shift", "usual_shift", "has_drifted"])


def _shares(values: pd.Series, edges: np.ndarray) -> np.ndarray:
    bins = np.where(values.isna(), len(edges) + 1, np.searchsorted(edges, values))
    counts = np.bincount(bins, minlength=len(edges) + 2) + 0.5
    return np.asarray(counts / counts.sum())


def _stability(shares: np.ndarray, other: np.ndarray) -> float:
    return float(np.sum((shares - other) * np.log(shares / other)))
