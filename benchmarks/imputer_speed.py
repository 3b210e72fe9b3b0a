"""The imputers against scikit-learn's KNNImputer, on a simulated 20,000 × 30 matrix with 30% missing.

python benchmarks/imputer_speed.py
"""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from sklearn.impute import KNNImputer

from earlybell_ml.grades.imputers import IMPUTERS

STUDENTS, COURSES, MISSING, PEER = 20_000, 30, 0.3, "KNNImputer"


def measure(name: str) -> tuple[float, float, float, float]:
    """Seconds, CPU seconds, peak megabytes and RMSE. It runs in a process of its own, so that the peak is its own."""
    random = np.random.default_rng(1)
    strengths = random.normal(size=(STUDENTS, 4)) @ random.normal(size=(4, COURSES))
    truth = 70 + 7 * random.normal(size=(STUDENTS, 1)) + 3 * strengths + 6 * random.normal(size=(STUDENTS, COURSES))
    gaps = random.random(truth.shape) < MISSING
    grades = np.where(gaps, np.nan, truth)
    imputer = KNNImputer(n_neighbors=30) if name == PEER else IMPUTERS[name]()
    imputer.fit_transform(grades[:100])  # loads the compiled code
    wall, cpu = time.perf_counter(), time.process_time()
    filled = imputer.fit_transform(grades)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return wall, cpu, megabytes, float(np.sqrt(np.mean((filled - truth)[gaps] ** 2)))


def main() -> None:
    names = [PEER, *IMPUTERS]
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        results = dict(zip(names, pool.map(measure, names), strict=True))
    print(f"{'imputer':16}{'seconds':>9}{'faster':>8}{'CPU s':>8}{'less CPU':>10}{'peak MB':>9}{'RMSE':>7}")
    for name, (wall, cpu, megabytes, rmse) in results.items():
        faster, less = results[PEER][0] / wall, results[PEER][1] / cpu
        print(f"{name:16}{wall:9.2f}{faster:7.0f}×{cpu:8.2f}{less:9.0f}×{megabytes:9.0f}{rmse:7.2f}")


if __name__ == "__main__":
    main()
