"""Which predecessors bear most on each course."""

import numpy as np
import pandas as pd

from earlybell_ml.arrays import Floats, Integers
from earlybell_ml.grades.candidate import rows_by_matrix
from earlybell_ml.grades.imputers import roughly_filled
from earlybell_ml.grades.inputs import slots

FEWEST_STUDENTS = 10  # with both grades, for a figure to be given
PRIOR_STUDENTS = 30  # how many it takes to move the weights halfway from being all alike
BEARING = ["matrix", "predecessor_id", "students", "correlation", "weight"]


def bearing_of_predecessors(X: pd.DataFrame, merits: Floats, predecessors: Integers) -> Floats:
    """A row of BEARING per matrix and predecessor, both as codes. `correlation` uses known grades alone.

    `weight` is how much higher the course's grade is for a point more in the predecessor, the others being equal.
    It is a ridge regression's slope, shrunk towards an equal share of the slope on their mean.
    """
    graded = ~np.isnan(merits)
    X, merits = X[graded], merits[graded]
    grades, found = slots(X, "predecessor"), []
    for matrix, rows in rows_by_matrix(X):
        if len(rows) < FEWEST_STUDENTS:
            continue
        own = grades[rows].astype(float)
        columns = np.flatnonzero((~np.isnan(own)).sum(axis=0) >= FEWEST_STUDENTS)
        if len(columns):
            keys = np.full(len(columns), matrix), predecessors[matrix, columns]
            found.append(np.column_stack([*keys, *_measure(own[:, columns], merits[rows])]))
    return np.vstack([np.empty((0, len(BEARING))), *found])


def _measure(grades: Floats, merits: Floats) -> tuple[Floats, Floats, Floats]:
    known = ~np.isnan(grades)
    students = known.sum(axis=0)
    deviations, y = grades - np.nansum(grades, axis=0) / students, merits - merits.mean()
    paired = np.nan_to_num(deviations)
    spreads = (paired**2).sum(axis=0) * (y**2 @ known - (y @ known) ** 2 / students)
    correlations = np.where(spreads > 1e-12, y @ paired / np.sqrt(spreads.clip(1e-12)), np.nan)

    filled = roughly_filled(deviations)
    total, gram = filled.sum(axis=1), filled.T @ filled
    share = total @ y / (total @ total + 1e-9)
    penalty = PRIOR_STUDENTS * gram.diagonal().mean() / len(y) + 1e-9
    weights = share + np.linalg.solve(gram + penalty * np.eye(len(gram)), filled.T @ (y - share * total))
    return students, correlations, weights
