"""The imputers against scikit-learn's KNNImputer, on a simulated matrix with 30% missing. Large is 20,000 × 30."""

import numpy as np
from sklearn.impute import KNNImputer

from benchmarks.bench import Bench
from benchmarks.measuring import Cost, apart, timed
from earlybell_ml.grades.imputers import IMPUTERS

MOST_STUDENTS, COURSES, MISSING, PEER = 20_000, 30, 0.3, "KNNImputer"


def measure(name: str, students: int) -> tuple[Cost, float]:
    """The cost and the RMSE."""
    random = np.random.default_rng(1)
    strengths = random.normal(size=(students, 4)) @ random.normal(size=(4, COURSES))
    truth = 70 + 7 * random.normal(size=(students, 1)) + 3 * strengths + 6 * random.normal(size=(students, COURSES))
    gaps = random.random(truth.shape) < MISSING
    grades = np.where(gaps, np.nan, truth)
    imputer = KNNImputer(n_neighbors=30) if name == PEER else IMPUTERS[name]()
    imputer.fit_transform(grades[:100])  # loads the compiled code
    filled, cost = timed(lambda: imputer.fit_transform(grades))
    return cost, float(np.sqrt(np.mean((filled - truth)[gaps] ** 2)))


def run(bench: Bench) -> None:
    costs = {}
    for name in (PEER, *IMPUTERS):
        costs[name], rmse = apart(measure, name, min(bench.shape.students, MOST_STUDENTS))
        costs[name].show(f"{name}: RMSE {rmse:.2f}, {costs[PEER].cpu / costs[name].cpu:.0f}× less CPU")
