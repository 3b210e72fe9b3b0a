"""Tests of whether an input has anything to do with the outcome."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from earlybell_ml.segments.encoding import Column
from earlybell_ml.segments.sweep import Doubles

SIGNIFICANCE = 0.05
BANDS = 5


@dataclass
class Relevance:
    test: str
    statistic: float
    p_value: float
    correlation: float | None = None


def relevance(column: Column, encoded: Doubles, outcome: Doubles) -> Relevance:
    """A t-test for two levels and an F-test for more.

    A number gets the t-test of its correlation, and an F-test across its bands and gaps, which sees a curve that has
    no slope. The stronger of the two stands, and pays for the second try with a doubled p-value.
    """
    if column.encoding in ("one-hot", "hashed"):
        return _f_test(encoded.argmax(axis=1), outcome)
    values = encoded[:, 0]
    varies = np.ptp(values) > 0 and np.ptp(outcome) > 0
    r = float(np.corrcoef(values, outcome)[0, 1]) if varies else 0.0
    t = r * float(np.sqrt((len(outcome) - 2) / max(1 - r**2, 1e-12)))
    slope = Relevance("t", t, float(2 * stats.t.sf(abs(t), len(outcome) - 2)), r)
    bands = np.searchsorted(np.quantile(values, np.arange(1, BANDS) / BANDS), values)
    if column.has_gaps:
        bands[encoded[:, 1] > 0] = BANDS
    elif len(np.unique(values)) <= 2:
        return slope
    best = min(slope, _f_test(bands, outcome), key=lambda result: result.p_value)
    return Relevance(best.test, best.statistic, min(2 * best.p_value, 1), r)


def explained(groups: np.ndarray, outcome: Doubles) -> float:
    """The share of the outcome's variance that lies between groups."""
    centred, sizes = outcome - outcome.mean(), np.bincount(groups)
    between = (np.bincount(groups, centred) ** 2 / np.maximum(sizes, 1)).sum()
    return float(between / (centred**2).sum()) if np.ptp(outcome) else 0.0


def _f_test(groups: np.ndarray, outcome: Doubles) -> Relevance:
    count = len(np.unique(groups))
    if not 1 < count < len(outcome):
        return Relevance("F", 0.0, 1.0)
    share = explained(groups, outcome)
    f = share / (count - 1) / (max(1 - share, 1e-12) / (len(outcome) - count))
    return Relevance("F", f, float(stats.f.sf(f, count - 1, len(outcome) - count)))
