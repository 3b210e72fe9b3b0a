"""The whole model: learn from a history of transcripts, and forecast registrations that have no grade yet."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from earlybell_ml.arrays import Mask
from earlybell_ml.evaluation import BLEND, Backtest, TooFewOutcomesError
from earlybell_ml.evaluation.figures import figures
from earlybell_ml.grades.bearing import BEARING, bearing_of_predecessors
from earlybell_ml.grades.candidate import Averages, Candidate, Trees
from earlybell_ml.grades.forest import FEWEST_ROWS, Forests
from earlybell_ml.grades.inputs import History, Inputs, slots
from earlybell_ml.grades.interim import Sharpened, Unchanged, with_interim
from earlybell_ml.grades.mixed import Mixed
from earlybell_ml.grades.stage import HELD_OUT_TERMS, Stage, examples_of, held_out

AFTER_INTERIM = " after interim grades"
TREE_ROWS = 60_000
AUDITION_COURSES, AUDITION_ROWS = 3, 1000


@dataclass(frozen=True)
class Findings:
    """What learning showed. `audition` has the forests' and the blend's figures on the forests' sample."""

    backtests: dict[str, Backtest]
    audition: pd.DataFrame
    coverage: dict[str, float]

    def figures(self, shares: Mapping[str, float]) -> pd.DataFrame:
        """A row per period, part and candidate, with the errors of the grade beside the figures for failing."""
        key, tables = ["period", "part", "candidate"], []
        for stage, part in (("", "all"), (AFTER_INTERIM, "with an interim grade")):
            found = [self.backtests.get(target + stage) for target in ("grade", "fails")]
            sides = [result.figures(shares, _parts(result) if not stage else {}) for result in found if result]
            if sides:
                table = (
                    pd.concat(sides).replace({"part": {"all": part}}).groupby(key, dropna=False).first().reset_index()
                )
                is_overall = table.period.isna() & (table.part == part) & (table.candidate == BLEND)
                tables.append(table.assign(coverage=np.where(is_overall, self.coverage[stage], np.nan)))
        return pd.concat([*tables, self.audition.assign(part="largest courses")], ignore_index=True)


def _parts(result: Backtest) -> dict[str, Mask]:
    X = result.examples.X
    parts = {
        "no earlier grades": X.grades_known == 0,
        "new or small course": X.course_grades < FEWEST_ROWS,
        "repeat": X.is_repeat == 1,
    }
    return {name: mask.to_numpy() for name, mask in parts.items()}


class Forecaster(BaseEstimator):
    """`pinned` names the one candidate to use: rule, mixed, trees or forest. `imputer` serves the forests."""

    def __init__(self, pinned: str | None = None, imputer: str = "reconstruction") -> None:
        self.pinned = pinned
        self.imputer = imputer

    def learn(self, history: History) -> Findings:
        """Raise TooFewOutcomesError if there is too little to learn from."""
        rows = history.rows
        graded = examples_of(rows[[]], rows, "merit")
        held_out_by, folds = graded.folds(HELD_OUT_TERMS)
        first = graded.period[folds[0].test].min() if held_out_by == "terms" else np.inf
        self.inputs_ = Inputs()
        X = self.inputs_.learn(history, first, by_course=held_out_by == "courses")

        candidates: dict[str, Candidate] = {"rule": Averages(), "mixed": Mixed(), "trees": Trees()}
        with_forests = candidates | {"forest": Forests(self.imputer)}
        choice = {"pinned": self.pinned, "caps": {"trees": TREE_ROWS}}
        self.before_ = Stage(history.pass_merit)
        backtests = self.before_.learn(with_forests if self.pinned == "forest" else candidates, X, rows, **choice)
        audition, forests_win = (pd.DataFrame(), False) if self.pinned else self._audition(backtests["grade"])
        if forests_win:
            backtests = self.before_.learn(with_forests, X, rows, **choice)
        backtests |= self._learn_interim(backtests, X, rows)
        self.bearing_ = bearing_of_predecessors(X, rows.merit.to_numpy(float), self.inputs_.predecessors_)
        stages = {"": self.before_, AFTER_INTERIM: self.interim_}
        return Findings(backtests, audition, {name: stage.coverage_ for name, stage in stages.items() if stage})

    def bearing(self) -> pd.DataFrame:
        """How much each predecessor bears on each matrix's course."""
        table = pd.DataFrame(self.bearing_, columns=BEARING)
        for column, group in (("matrix", "matrix"), ("predecessor_id", "course_id")):
            table[column] = pd.Index(self.inputs_.names_[group])[table[column].astype(int)]
        return table

    def predict(self, rows: pd.DataFrame, transcripts: pd.DataFrame) -> pd.DataFrame:
        """A `merit`, `lower`, `upper`, `fail_probability`, `relative_rmse` and `uses_interim` for each row."""
        X = self.inputs_.describe(rows, transcripts)
        forecasts = self.before_.predict(X).assign(uses_interim=False)
        if self.interim_ and len(sharper := with_interim(X, rows, forecasts)):
            forecasts.loc[sharper.index] = self.interim_.predict(sharper).assign(uses_interim=True)
        return forecasts

    def _audition(self, graded: Backtest) -> tuple[pd.DataFrame, bool]:
        """Forests are slow, so they first meet the blend on the largest courses, and go on only if clearly better."""
        X, y = graded.examples.X, graded.examples.y
        tested = np.isin(np.arange(len(y)), graded.held_out.index)
        usable = ~np.isnan(slots(X, "predecessor")).all(axis=1)
        sizes = np.minimum(X.matrix[usable & tested].value_counts(), X.matrix[usable & ~tested].value_counts())
        largest = pd.Series(sizes).loc[lambda size: size >= FEWEST_ROWS].nlargest(AUDITION_COURSES).index
        if largest.empty:
            return pd.DataFrame(), False
        sample = X.matrix.isin(largest).to_numpy()
        train, test = np.flatnonzero(sample & ~tested), np.flatnonzero(sample & tested)
        train = train[np.argsort(graded.examples.period[train], kind="stable")][-AUDITION_COURSES * AUDITION_ROWS :]
        forests = Forests(self.imputer).fit(X.iloc[train], y[train]).predict(X.iloc[test])
        blend = graded.held_out[BLEND].reindex(test).to_numpy()
        gains = (blend - y[test]) ** 2 - (forests - y[test]) ** 2
        table = [{"candidate": name} | figures(y[test], own, {}) for name, own in (("forest", forests), (BLEND, blend))]
        return pd.DataFrame(table), bool(gains.mean() > 3 * gains.std() / np.sqrt(len(gains)))

    def _learn_interim(
        self, backtests: dict[str, Backtest], X: pd.DataFrame, rows: pd.DataFrame
    ) -> dict[str, Backtest]:
        """Learn from the held-out rows, whose earlier forecasts were made in ignorance, as live ones are."""
        self.interim_: Stage | None = None
        before = pd.DataFrame({"merit": held_out(backtests["grade"])})
        if "fails" in backtests:
            before = before.join(held_out(backtests["fails"]).rename("fail_probability"), how="inner")
        else:
            before["fail_probability"] = self.before_.predict(X.loc[before.index]).fail_probability
        sharper = with_interim(X, rows, before)
        with suppress(TooFewOutcomesError):
            stage = Stage(self.before_.pass_merit)
            results = stage.learn({"rule": Unchanged(), "sharpened": Sharpened()}, sharper, rows.loc[sharper.index])
            self.interim_ = stage
            return {target + AFTER_INTERIM: result for target, result in results.items()}
        return {}
