"""From transcripts to one row of numbers per registration, using only what was known when its term began."""

from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator

from earlybell_ml.arrays import Floats, Integers, Mask
from earlybell_ml.grades.strengths import Strengths, tally

# The columns that place a row in a group. Each becomes a code, -1 where it is blank, new or tiny.
GROUPS = ["subject", "course_id", "matrix", "instructor"]
KEYS = ["student", "transcript", "period", "known", "merit", "failed", *GROUPS]
INTERIM = ["interim_merit", "interim_failed", "interim_deviation", "other_interim_deviation"]
# Three views of a result, and how many strengths each needs. Failing is not just the low end of excelling.
VIEWS = {"grade": 5, "passing": 3, "fail": 3}
FOLDS = 4
SMALLEST_GROUP = 10  # most matrices are electives that a programme hardly takes, and are not worth a code

Views = dict[str, Strengths]


@dataclass(frozen=True)
class History:
    """Grades are merits: 0 is the scale's worst grade and 1 its best.

    `rows` has a row per registration, with KEYS, INTERIM and any number of numeric features. `merit` and `failed`
    are null without a result. `period` is the day number on which the term began, `known` that on which the result
    was in, and `transcript` numbers the student-terms. A `matrix` is one course within one programme.
    `transcripts` has `transcript`, `course_id`, `merit` and `failed` for each result known when a term began.
    `results` has `student`, `course_id`, `period`, `known`, `merit` and `failed`, also for terms before `rows`.
    `related` has each `matrix`'s predecessors and companions: `other_id`, `is_predecessor` and `slot`, from 0.
    """

    rows: pd.DataFrame
    transcripts: pd.DataFrame
    results: pd.DataFrame
    related: pd.DataFrame
    pass_merit: float


def codes_of(values: "pd.Series[str]", names: NDArray[np.str_]) -> Integers:
    codes, distinct = pd.factorize(values)
    return np.append(pd.Index(names, dtype="str").get_indexer(distinct.astype("str")), -1)[codes]


def slots(X: pd.DataFrame, kind: str) -> Floats:
    """The `predecessor` grades or `companion` registrations of each row, in its own matrix's order."""
    return X.filter(regex=rf"^{kind}:").to_numpy()


def plain_features(X: pd.DataFrame) -> list[str]:
    """The columns that mean the same in every course."""
    return [
        name
        for name in X.columns
        if name not in (*GROUPS, "period") and not name.startswith(("predecessor:", "companion:"))
    ]


class Inputs(BaseEstimator):
    """Adds to each row what the strengths expect of it, and its row of the predecessor matrix.

    No row is described by strengths that have learnt from its result, or the candidates would trust them too much.
    """

    def learn(self, history: History, held_out_from: float, by_course: bool = False) -> pd.DataFrame:
        """Learn from every result, and return the inputs of the history's rows.

        Periods from `held_out_from` on are described as they would have been then. Earlier rows are split into
        folds by student, or else `by_course`, and each fold is described by what the others teach.
        """
        rows, past = history.rows, history.results
        self.pass_merit_ = history.pass_merit
        counts = {group: rows[group].value_counts() for group in GROUPS}
        names = {group: count.index[count >= SMALLEST_GROUP] for group, count in counts.items()}
        names["course_id"] = counts["course_id"].index.union(past.course_id.value_counts().index)
        self.names_ = {group: np.sort(own.to_numpy(str)) for group, own in names.items()}
        self.features_ = [name for name in rows if name not in (*KEYS, *INTERIM)]
        self._lay_out(history.related)
        students, (courses, results) = pd.factorize(past.student, sort=True)[0], self._results(past)

        def folds(frame: pd.DataFrame) -> Integers:
            return (self._results(frame)[0] if by_course else frame.student.to_numpy()) % FOLDS

        def taught(start: Views, chosen: Mask, steps: int) -> Views:
            lesson = students[chosen], courses[chosen]
            return {view: deepcopy(start[view]).learn(*lesson, results[view][chosen], steps) for view in VIEWS}

        # The last course stands for all those that have not been seen.
        blank = {view: Strengths(self._width, factors).start() for view, factors in VIEWS.items()}
        known = ((past.period < held_out_from) & (past.known <= held_out_from)).to_numpy()
        then = taught(blank, known, steps=8)
        teachers = [*(taught(then, known & (folds(past) != fold), steps=1) for fold in range(FOLDS)), then]
        self.strengths_ = taught(then, np.ones(len(past), bool), steps=4)
        return self._describe(
            rows, history.transcripts, teachers, np.where(rows.period < held_out_from, folds(rows), FOLDS)
        )

    def describe(self, rows: pd.DataFrame, transcripts: pd.DataFrame) -> pd.DataFrame:
        """`rows` are whole terms, since a student is compared with classmates."""
        return self._describe(rows, transcripts, [self.strengths_], np.zeros(len(rows), int))

    def _describe(
        self, rows: pd.DataFrame, transcripts: pd.DataFrame, teachers: list[Views], teacher_of: Integers
    ) -> pd.DataFrame:
        own, distinct = pd.factorize(rows.transcript)
        places = pd.Index(distinct).get_indexer(transcripts.transcript)
        transcripts, places = transcripts[places >= 0], places[places >= 0]
        taken, results = self._results(transcripts)
        columns = {group: codes_of(rows[group], names) for group, names in self.names_.items()}
        courses, shape = columns["course_id"] % self._width, (len(distinct), self._width)

        X = rows.reindex(columns=self.features_).astype(np.float32).assign(period=rows.period, **columns)
        for view in VIEWS:
            known, expected = tally(places, taken, results[view], shape), np.empty((len(rows), 3), np.float32)
            for number, teacher in enumerate(teachers):
                chosen = teacher_of == number
                expected[chosen] = teacher[view].expect(known, own[chosen], courses[chosen])
            X[[f"{view}_level", f"{view}_edge", f"{view}_spread"]] = expected
        X["expected"] = X.grade_level + X.grade_edge
        X["margin"] = (X.expected - self.pass_merit_) / X.grade_spread

        predecessors = _look_up(places, taken, results["grade"], shape, own, self.predecessors_[X.matrix])
        companions = _look_up(own, courses, np.ones(len(own)), shape, own, self.companions_[X.matrix])
        alongside = pd.DataFrame(~np.isnan(companions), index=X.index, dtype=np.float32)
        alongside -= alongside.groupby([X.matrix, X.period]).transform("mean")
        earlier = pd.DataFrame(predecessors, index=X.index)
        return pd.concat([X, earlier.add_prefix("predecessor:"), alongside.add_prefix("companion:")], axis=1)

    @property
    def _width(self) -> int:
        return len(self.names_["course_id"]) + 1

    def _results(self, frame: pd.DataFrame) -> tuple[Integers, dict[str, Floats]]:
        merit = frame.merit.to_numpy(float)
        views = {"grade": merit, "passing": np.maximum(merit, self.pass_merit_), "fail": frame.failed.to_numpy(float)}
        return codes_of(frame.course_id, self.names_["course_id"]) % self._width, views

    def _lay_out(self, related: pd.DataFrame) -> None:
        """Tables of course codes by matrix and slot. The last row, for matrices not seen, is empty."""
        matrices, others = (
            codes_of(related.matrix, self.names_["matrix"]),
            codes_of(related.other_id, self.names_["course_id"]),
        )
        tables = []
        for is_predecessor in (True, False):
            chosen = (related.is_predecessor == is_predecessor).to_numpy() & (matrices >= 0)
            places = related.slot.to_numpy(int)[chosen]
            tables.append(np.full((len(self.names_["matrix"]) + 1, places.max(initial=0) + 1), -1, np.int32))
            tables[-1][matrices[chosen], places] = others[chosen]
        self.predecessors_, self.companions_ = tables


def _look_up(
    rows: Integers, courses: Integers, values: Floats, shape: tuple[int, int], own: Integers, wanted: Integers
) -> Floats:
    """Each row's values in the `wanted` courses, null where it has none. Several of one course count by their mean."""
    known = ~np.isnan(values)
    # The imaginary part counts the values, so one look-up gives both their sum and their number.
    table = csr_array(((values[known] + 1j).astype(np.complex64), (rows[known], courses[known])), shape)
    found = np.full(wanted.shape, np.nan, np.float32)
    row, slot = np.nonzero(wanted >= 0)
    if len(row):
        cells = table[own[row], wanted[row, slot]]
        found[row, slot] = cells.real / np.where(cells.imag > 0, cells.imag, np.nan)
    return found
