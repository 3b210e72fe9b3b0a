"""An interval around a forecast that holds the grade as often as it says."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.linear_model import GammaRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from earlybell_ml.arrays import Floats, Integers

COVERAGE = 0.8
SMALLEST_BAND = 60
MOST_STEPS = 20  # a scale with no more grades than this is one of steps, such as letters


class Interval(BaseEstimator):
    """Conformal intervals, fitted on held-out forecasts.

    Their width follows `clues` to how unsure a forecast is, and their lean follows the forecast itself, because grades
    have a long tail of failures and a ceiling. No shape is assumed: grades bunch at the pass mark and on letters.
    """

    def fit(self, forecasts: Floats, clues: Floats, merits: Floats) -> Self:
        errors = merits - forecasts
        inputs = np.column_stack([forecasts, forecasts**2, clues])
        self.seen_ = np.quantile(inputs, [0, 1], axis=0)
        self.width_ = make_pipeline(StandardScaler(), GammaRegressor(alpha=100 / len(errors)))
        self.width_.fit(inputs, np.abs(errors) + 1e-3)
        widths = self.width(forecasts, clues)
        # The lowest forecasts are few, differ most and matter most, so the first band is halved while it can be.
        bands = np.array_split(np.argsort(forecasts, kind="stable"), int(np.clip(len(errors) // 300, 1, 10)))
        while len(bands[0]) >= 2 * SMALLEST_BAND:
            bands[:1] = np.array_split(bands[0], 2)
        tails = [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2]
        self.knots_ = np.array([forecasts[band].mean() for band in bands])
        # Unsmoothed, the bounds would settle on the common grades, where the least shift lets a whole step in or out.
        grades, places = np.unique(merits, return_inverse=True)
        steps = np.gradient(grades)[places] if len(grades) > 1 else 0
        smoothed = (errors + steps * np.random.default_rng(0).uniform(-0.5, 0.5, len(errors))) / widths
        self.reach_ = np.array([np.quantile(smoothed[band], tails) for band in bands]).T
        self.steps_ = np.union1d(grades, [0, 1]) if len(grades) <= MOST_STEPS else None
        below, above = self._reach(forecasts)
        self.slack_ = float(np.quantile(np.maximum(below - errors / widths, errors / widths - above), COVERAGE))
        return self

    def predict(self, forecasts: Floats, clues: Floats) -> tuple[Floats, Floats]:
        widths, (below, above) = self.width(forecasts, clues), self._reach(forecasts)
        lower, upper = (forecasts + widths * np.stack([below - self.slack_, above + self.slack_])).clip(0, 1)
        if self.steps_ is not None:  # moving in to grades that exist loses none
            lower = self.steps_[np.searchsorted(self.steps_, lower)]
            upper = self.steps_[np.searchsorted(self.steps_, upper, side="right") - 1]
        return np.minimum(lower, forecasts), np.maximum(upper, forecasts)

    def width(self, forecasts: Floats, clues: Floats) -> Floats:
        """The size of error to expect, never extrapolated beyond the forecasts it was measured on."""
        return np.asarray(self.width_.predict(np.column_stack([forecasts, forecasts**2, clues]).clip(*self.seen_)))

    def _reach(self, forecasts: Floats) -> list[Floats]:
        return [np.interp(forecasts, self.knots_, side) for side in self.reach_]


def held_out_coverage(forecasts: Floats, clues: Floats, merits: Floats, students: Integers) -> float:
    """How often intervals fitted on half of the students hold the grades of the other half."""
    halves, inside = np.unique(students, return_inverse=True)[1] % 2 == 0, 0
    if halves.all():
        return float("nan")
    for half in (halves, ~halves):
        lower, upper = (
            Interval().fit(forecasts[~half], clues[~half], merits[~half]).predict(forecasts[half], clues[half])
        )
        inside += int(((lower <= merits[half]) & (merits[half] <= upper)).sum())
    return inside / len(merits)
