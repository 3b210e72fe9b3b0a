"""One complete forecast: a grade, its interval, the chance of failing, and whether the course can be predicted."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr
from sklearn.base import BaseEstimator

from earlybell_ml.arrays import Floats, Integers
from earlybell_ml.evaluation import BLEND, Backtest, Examples, TooFewOutcomesError, backtest
from earlybell_ml.grades.intervals import COVERAGE, Interval, held_out_coverage

HELD_OUT_TERMS = 2
FEWEST_TO_JUDGE = 10  # held-out grades that a course needs before it can count as predictable
JUDGING_PRIOR = 20  # and how many it takes to move its figure halfway from that of all courses


def examples_of(X: pd.DataFrame, rows: pd.DataFrame, outcome: str) -> Examples:
    """The rows that have a `merit`, or those that have a `failed`."""
    known = rows[outcome].notna().to_numpy()
    rows = rows[known]
    y = rows[outcome].to_numpy(float)
    period, student, course, day = (rows[name].to_numpy() for name in ("period", "student", "course_id", "known"))
    return Examples(X[known], y > 0 if outcome == "failed" else y, period, student, course, day)


def held_out(result: Backtest) -> "pd.Series[float]":
    """The blend's held-out predictions, under their rows' own index."""
    return result.held_out[BLEND].set_axis(result.examples.X.index[result.held_out.index])


def relative_rmse(courses: Integers, merits: Floats, forecasts: Floats) -> Floats:
    """By course code: RMSE over the grades' standard deviation, or null if the course cannot be judged."""
    courses, count = np.maximum(courses, 0), int(courses.max(initial=0)) + 2
    sizes = np.bincount(courses, minlength=count)
    means = np.bincount(courses, merits, count) / sizes.clip(1)
    missed, spread = (np.bincount(courses, (merits - guess) ** 2, count) for guess in (forecasts, means[courses]))
    judged = (sizes >= FEWEST_TO_JUDGE) & (spread > 1e-9)
    own, overall = missed / spread.clip(1e-9), missed[judged].sum() / max(spread[judged].sum(), 1e-9)
    return np.where(judged, np.sqrt((sizes * own + JUDGING_PRIOR * overall) / (sizes + JUDGING_PRIOR)), np.nan)


def _clues(X: pd.DataFrame) -> Floats:
    """What makes a forecast more or less sure."""
    clues = [np.log(X.grade_spread), X.fail_level + X.fail_edge, X.deviation_spread, X.relative_load.clip(upper=1)]
    novelty = 1 / (1 + X[["grades_known", "course_grades"]].to_numpy(float))
    return np.asarray(np.nan_to_num(np.column_stack([*clues, novelty])))


class Stage(BaseEstimator):
    """Forecasts from one kind of evidence: before the term, or once an interim grade is in."""

    def __init__(self, pass_merit: float = 0.5) -> None:
        self.pass_merit = pass_merit

    def learn(
        self, candidates: Mapping[str, Any], X: pd.DataFrame, rows: pd.DataFrame, **choice: Any
    ) -> dict[str, Backtest]:
        """Backtest the candidates on the `grade` and, where enough students fail, on `fails`."""
        graded = backtest(candidates, examples_of(X, rows, "merit"), held_out_terms=HELD_OUT_TERMS, **choice)
        results, forecasts = {"grade": graded}, held_out(graded)
        self.grade_, self.fails_ = graded.model, None
        tested, truth = X.loc[forecasts.index], rows.loc[forecasts.index]
        evidence = forecasts.to_numpy(), _clues(tested), truth.merit.to_numpy(float)
        self.interval_ = Interval().fit(*evidence)
        self.best_fail_ = float(evidence[2].max(initial=0, where=truth.failed.to_numpy() == 1))
        self.coverage_ = held_out_coverage(*evidence, truth.student.to_numpy())
        # A course that the held-out terms did not offer is judged by the strengths, on students they had not seen.
        others = graded.examples.X[~graded.examples.X.course_id.isin(tested.course_id)]
        judged = pd.concat([forecasts, others.expected])
        courses, merits = X.course_id[judged.index].to_numpy(), rows.merit[judged.index].to_numpy(float)
        self.relative_rmse_ = relative_rmse(courses, merits, judged.to_numpy(float))
        try:
            examples = examples_of(X, rows, "failed")
            results["fails"] = backtest(candidates, examples, held_out_terms=HELD_OUT_TERMS, **choice)
            self.fails_ = results["fails"].model
        except TooFewOutcomesError as shortfall:
            graded.notes.append(f"the chance of failing is read off the grade's own error, as {shortfall}")
        return results

    def predict(self, X: pd.DataFrame) -> pd.DataFrame:
        merit, clues = self.grade_.predict(X).clip(0, 1), _clues(X)
        lower, upper = self.interval_.predict(merit, clues)
        if self.fails_:
            risk = self.fails_.predict(X)
        else:  # a normal error's standard deviation is √(π/2) times its mean size
            risk = ndtr((self.pass_merit - merit) / (np.sqrt(np.pi / 2) * self.interval_.width(merit, clues)))
        # An interval cannot leave out failing, or passing, where that alone is likelier than all it leaves out.
        lower = np.where(risk > 1 - COVERAGE, np.minimum(lower, self.best_fail_), lower)
        upper = np.where(risk < COVERAGE, np.maximum(upper, self.pass_merit), upper)
        ratio = self.relative_rmse_[np.minimum(X.course_id, len(self.relative_rmse_) - 1)]
        columns = {"merit": merit, "lower": lower, "upper": upper, "fail_probability": risk, "relative_rmse": ratio}
        return pd.DataFrame(columns, index=X.index)
