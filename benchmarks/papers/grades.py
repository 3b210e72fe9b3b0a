"""The experiments of Cao, Cao, Li and Sun: imputers by regressors as grades go missing, and the choice of k.

    python -m benchmarks.papers.grades PROJECT [--out docs/images]

PROJECT must have been run. Its largest courses' complete rows are used, so that only the removal makes gaps.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

from benchmarks.grade_forecasts import load, matrices
from earlybell_ml.arrays import Floats
from earlybell_ml.grades.imputers import IMPUTERS

COURSES, MOST_ROWS, TRAINING_SHARE = 10, 1200, 0.7
FEWEST_ROWS = 50
REMOVED = (0, 0.1, 0.2, 0.3, 0.4, 0.5)
NEIGHBOURS, REMOVED_FOR_K = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 400), 0.2
REGRESSORS = {
    "k-NN": KNeighborsRegressor(20),
    "linear": LinearRegression(),
    "tree": DecisionTreeRegressor(min_samples_leaf=30, random_state=0),
    "forest": RandomForestRegressor(50, min_samples_leaf=5, max_features=1 / 3, random_state=0),
}
COLOURS = dict(zip([*IMPUTERS, "drop rows"], ["#d55e00", "#888888", "#0072b2", "#009e73", "#cc79a7", "k"], strict=True))


def largest_courses(project: Path) -> list[tuple[Floats, Floats]]:
    """Each one's complete rows, shuffled, and its grades, on the scale's width."""
    history, width = load(project)
    random, courses = np.random.default_rng(0), []
    for rows, grades in matrices(history):
        complete = random.permutation(np.flatnonzero(~np.isnan(grades).any(axis=1)))
        courses.append((width * grades[complete], width * rows.merit.to_numpy(float)[complete]))
    return [(X[:MOST_ROWS], y[:MOST_ROWS]) for X, y in sorted(courses, key=lambda course: -len(course[1]))[:COURSES]]


def without(X: Floats, share: float, seed: int) -> Floats:
    return np.where(np.random.default_rng(seed).random(X.shape) < share, np.nan, X)


def forecast_errors(X: Floats, y: Floats, seed: int) -> Iterator[dict[str, Any]]:
    """Dropping incomplete rows can only thin the training rows; the tested ones are filled with the mean."""
    cut = int(TRAINING_SHARE * len(y))
    for removed in REMOVED:
        gappy = without(X, removed, seed)
        for name in COLOURS:
            imputer = IMPUTERS.get(name, IMPUTERS["mean"])().fit(gappy[:cut])
            filled = imputer.transform(gappy)
            train = np.arange(cut) if name in IMPUTERS else np.flatnonzero(~np.isnan(gappy[:cut]).any(axis=1))
            for regressor, model in REGRESSORS.items():
                # With too few rows left to learn from, the course's mean is all there is.
                guess = (
                    clone(model).fit(filled[train], y[train]).predict(filled[cut:])
                    if len(train) >= FEWEST_ROWS
                    else y[:cut].mean()
                )
                rmse = np.sqrt(np.mean((guess - y[cut:]) ** 2))
                yield {"removed": removed, "imputer": name, "regressor": regressor, "rmse": rmse}


def imputation_errors(X: Floats, seed: int) -> Iterator[dict[str, Any]]:
    """As in the paper, the neighbours are complete rows."""
    cut = int(TRAINING_SHARE * len(X))
    gappy = without(X[cut:], REMOVED_FOR_K, seed)
    for k in NEIGHBOURS:
        for name in ("reconstruction", "knn"):
            errors = IMPUTERS[name](n_neighbors=k).fit(X[:cut]).transform(gappy) - X[cut:]
            yield {"k": k, "imputer": name, "rmse": np.sqrt(np.mean(errors[np.isnan(gappy)] ** 2))}


def plot_forecasts(errors: pd.DataFrame, path: Path) -> None:
    figure, axes = plt.subplots(1, len(REGRESSORS), figsize=(10, 3.4), layout="constrained")
    for axis, regressor in zip(axes, REGRESSORS, strict=True):
        means = errors[errors.regressor == regressor].pivot_table("rmse", "removed", "imputer")
        for name, colour in COLOURS.items():
            axis.plot(100 * means.index, means[name], color=colour, label=name, ls="-" if name in IMPUTERS else "--")
        # Dropping rows runs off the chart, so that the imputers can be told apart.
        best = means.min(axis=None)
        axis.set(title=regressor, xlabel="grades removed, %", ylim=(0.995 * best, 1.07 * best))
    axes[0].set_ylabel("RMSE of the forecast")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=len(COLOURS), frameon=False)
    figure.savefig(path)


def plot_neighbours(means: pd.DataFrame, path: Path) -> None:
    figure, axis = plt.subplots(figsize=(5, 3.2), layout="constrained")
    for name in means.columns:
        axis.semilogx(means.index, means[name], marker=".", color=COLOURS[name], label=name)
    axis.set(xlabel="neighbours, k", ylabel="RMSE of the imputed grades")
    axis.set_xticks(ticks := [1, 3, 10, 30, 100, 400], map(str, ticks))
    axis.legend(frameon=False)
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--out", type=Path, default=Path("docs/images"))
    arguments = parser.parse_args()
    courses = largest_courses(arguments.project)
    print("matrices:", ", ".join(f"{len(X)} × {X.shape[1]}" for X, _ in courses))
    forecasts = pd.DataFrame(row for seed, course in enumerate(courses) for row in forecast_errors(*course, seed))
    sweep = pd.DataFrame(row for seed, (X, _) in enumerate(courses) for row in imputation_errors(X, seed))
    by_k = sweep.pivot_table("rmse", "k", "imputer")
    by_regressor = forecasts[forecasts.imputer == "reconstruction"].pivot_table("rmse", "regressor", "removed")
    for table in (forecasts.pivot_table("rmse", "imputer", "removed"), by_regressor, by_k.T):
        print(table.round(3).to_string(), end="\n\n")
    arguments.out.mkdir(parents=True, exist_ok=True)
    plt.rcParams.update({"axes.spines.top": False, "axes.spines.right": False, "savefig.dpi": 90})
    plot_forecasts(forecasts, arguments.out / "grades-imputers.png")
    plot_neighbours(by_k, arguments.out / "grades-neighbours.png")


if __name__ == "__main__":
    main()
