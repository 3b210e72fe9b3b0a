"""The chosen model against KNNImputer plus a 100-tree forest per course, on a project's latest finished term.

Both learn from the earlier terms, and are scored on courses that have predecessors. The peer takes very long on
thousands of courses.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import KNNImputer

from benchmarks.bench import Bench
from benchmarks.measuring import timed
from benchmarks.verdicts import at_most
from earlybell.learning.context import TaskContext
from earlybell.project import Project
from earlybell.settings import load_settings
from earlybell.tasks.grades_inputs import read_history, read_scale
from earlybell_ml.arrays import Floats
from earlybell_ml.grades.candidate import rows_by_matrix
from earlybell_ml.grades.forecaster import Forecaster
from earlybell_ml.grades.forest import FEWEST_ROWS
from earlybell_ml.grades.imputers import ReconstructionImputer
from earlybell_ml.grades.inputs import INTERIM, History, Inputs, slots


def load(folder: Path) -> tuple[History, float]:
    """A project's history without interim grades, and the width of its scale."""
    project = Project.at(folder)
    with TaskContext.open("grades", project, load_settings(project.settings_file), 0, date.max) as context:
        history = read_history(context)
        rows = history.rows.assign(**dict.fromkeys(INTERIM, np.nan))
        return replace(history, rows=rows), abs(read_scale(context)[1])


def matrices(history: History) -> Iterator[tuple[pd.DataFrame, Floats]]:
    """The graded rows of each course that has predecessors, and its predecessor matrix."""
    graded = history.rows.merit.notna()
    X, rows = Inputs().learn(history, np.inf)[graded], history.rows[graded]
    grades = slots(X, "predecessor")
    for _, own in rows_by_matrix(X):
        # A column that few have, as of a course that only some take late, is no predecessor worth the name.
        if (columns := np.isnan(grades[own]).mean(axis=0) < 0.8).any():
            yield rows.iloc[own], grades[own][:, columns].astype(float)


def run(bench: Bench) -> None:
    history, width = load(bench.project.root)
    latest = history.rows.period.max()
    courses = [(rows, grades, (rows.period < latest).to_numpy()) for rows, grades in matrices(history)]
    courses = [course for course in courses if FEWEST_ROWS <= course[2].sum() < len(course[2])]
    truth = pd.concat(rows.merit[~earlier] for rows, _, earlier in courses)
    ReconstructionImputer().fit_transform([[1, np.nan], [2, 3]])  # loads the compiled code

    def ours() -> Floats:
        rows, results = (frame[frame.period < latest] for frame in (history.rows, history.results))
        model = Forecaster()
        model.learn(replace(history, rows=rows, results=results))
        coming = history.rows[history.rows.period == latest].assign(merit=np.nan, failed=np.nan)
        return model.predict(coming, history.transcripts).merit[truth.index].to_numpy()

    def peer() -> Floats:
        forecasts = []
        for rows, grades, earlier in courses:
            imputer, forest = KNNImputer(), RandomForestRegressor(100, n_jobs=-1, random_state=0)
            forest.fit(imputer.fit_transform(grades[earlier]), rows.merit[earlier])
            forecasts.append(forest.predict(imputer.transform(grades[~earlier])))
        return np.concatenate(forecasts)

    print(f"  {len(history.rows):,} registrations, {len(courses):,} matrices, {len(truth):,} grades scored")
    errors = []
    for name, work in {"Earlybell, with its backtests": ours, "KNNImputer and forests": peer}.items():
        forecast, cost = timed(work)
        cost.show(name)
        errors.append(width * np.sqrt(np.mean((forecast - truth) ** 2)))
    at_most("RMSE against a forest per course", *errors, 3)
