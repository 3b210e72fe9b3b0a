"""Labelled rows, and the honest ways to hold some of them out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import GroupKFold

from earlybell_ml.arrays import Integers

MINIMUM_OUTCOMES = 200
MINIMUM_PER_CLASS = 20
GROUP_FOLDS = 3


class TooFewOutcomesError(Exception):
    """The history is too short to learn from. The message says what is lacking, in words for users."""


def too_few(count: int, needed: int = MINIMUM_OUTCOMES, of: str = "outcomes") -> str:
    """Why so many cannot be learnt from, or nothing if they can."""
    return f"only {count:,} {of} are known, and {needed} are needed" if count < needed else ""


@dataclass(frozen=True)
class Fold:
    train: Integers
    test: Integers


@dataclass(frozen=True)
class Examples:
    """A boolean `y` is a risk, and any other a value to predict.

    `period` is the same number for all rows of one term, and grows with time; a day number stays the same from
    run to run. A row may train a model that is tested on period p only if its `known` is at most p. By default
    an outcome is known by the next period. `extras` go, row for row, to each candidate whose `fit` names them.
    """

    X: pd.DataFrame
    y: NDArray[Any]
    period: Integers
    student: NDArray[Any]
    course: NDArray[Any] | None = None
    known: Integers | None = None
    extras: Mapping[str, NDArray[Any]] = field(default_factory=dict)

    @property
    def is_risk(self) -> bool:
        return bool(self.y.dtype == np.bool_)

    def shortfall(self, rows: Integers, outcomes: int = MINIMUM_OUTCOMES, per_class: int = MINIMUM_PER_CLASS) -> str:
        """What these rows lack to be learnt from, or nothing."""
        if reason := too_few(len(rows), outcomes):
            return reason
        if self.is_risk and min(cases := int(self.y[rows].sum()), len(rows) - cases) < per_class:
            return f"it happened in {cases:,} of {len(rows):,} known outcomes, and {per_class} of each kind are needed"
        return ""

    def folds(self, held_out_terms: int) -> tuple[str, list[Fold]]:
        """Hold out the latest terms if earlier ones can train, else whole courses, else students."""
        everything = np.arange(len(self.y))
        if shortfall := self.shortfall(everything):
            raise TooFewOutcomesError(shortfall)
        periods = np.unique(self.period)
        known = self.period + 1 if self.known is None else self.known
        for count in range(min(held_out_terms, max(len(periods) // 3, 1)), 0, -1):
            first = periods[-count]
            fold = Fold(everything[(known <= first) & (self.period < first)], everything[self.period >= first])
            if self.can_test(fold):
                return "terms", [fold]
        for name, groups in (("courses", self.course), ("students", self.student)):
            if groups is not None and (codes := pd.factorize(groups, sort=True)[0]).max() + 1 >= GROUP_FOLDS:
                folds = [Fold(*rows) for rows in GroupKFold(GROUP_FOLDS).split(everything, groups=codes)]
                if not any(self.shortfall(fold.train, MINIMUM_OUTCOMES // 2, 5) for fold in folds):
                    return name, folds
        raise TooFewOutcomesError("the known outcomes belong to too few students to hold any out")

    def can_test(self, fold: Fold) -> bool:
        return not self.shortfall(fold.train) and not self.shortfall(fold.test, MINIMUM_OUTCOMES // 2, 10)
