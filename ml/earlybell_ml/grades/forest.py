"""The method of Cao, Cao, Li and Sun: fill each course's predecessor matrix, and grow a random forest on it."""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor

from earlybell_ml.arrays import Floats, Integers
from earlybell_ml.grades.candidate import Candidate, rows_by_matrix
from earlybell_ml.grades.imputers import IMPUTERS, MeanImputer
from earlybell_ml.grades.inputs import slots

FEWEST_ROWS = 30


class Forests(Candidate):
    """A course with too few students, or with no predecessors, gets what the strengths expect."""

    def __init__(self, imputer: str = "reconstruction", n_trees: int = 100) -> None:
        self.imputer = imputer
        self.n_trees = n_trees

    def _fit(self, X: pd.DataFrame, y: Floats) -> None:
        grades = slots(X, "predecessor")
        self.courses_: dict[str, tuple[Integers, MeanImputer, RandomForestRegressor]] = {}
        for matrix, rows in rows_by_matrix(X):
            columns = np.flatnonzero(~np.isnan(grades[rows]).all(axis=0))
            if len(rows) >= FEWEST_ROWS and len(columns):
                imputer = IMPUTERS[self.imputer]()
                forest = RandomForestRegressor(self.n_trees, min_samples_leaf=5, max_features=1 / 3, random_state=0)
                forest.fit(imputer.fit_transform(grades[rows][:, columns]), y[rows])
                self.courses_[str(matrix)] = columns, imputer, forest

    def _predict(self, X: pd.DataFrame) -> Floats:
        grades = slots(X, "predecessor")
        result = np.array(X.fail_level + X.fail_edge if self.is_risk_ else X.expected, dtype=float)
        for matrix, rows in rows_by_matrix(X):
            if str(matrix) in self.courses_:
                columns, imputer, forest = self.courses_[str(matrix)]
                result[rows] = forest.predict(imputer.transform(grades[rows][:, columns]))
        return result
