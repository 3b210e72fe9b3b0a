"""The whole method, from a table and its outcome to named segments."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from earlybell_ml.arrays import Integers
from earlybell_ml.segments.cmeans import Distance, FuzzyCMeans
from earlybell_ml.segments.encoding import Encoder
from earlybell_ml.segments.expectation import expect
from earlybell_ml.segments.partition import MOST_STEPS, Partition, Space, choose, least_focused, order_like, partition
from earlybell_ml.segments.profiles import Profile, Wording, describe
from earlybell_ml.segments.regressions import FOLDS, Comparison, compare, screen
from earlybell_ml.segments.relevance import Relevance, relevance
from earlybell_ml.segments.sweep import Doubles

FEWEST_ROWS = 30
ROWS_PER_SEGMENT = 10
MOST_ROWS = 12_000
# A few centres need fewer rows than the regressions do, and are fitted hundreds of times.
CLUSTERED_ROWS = 4_000
MOST_SEGMENTS = 8
FOCUSES = (0.0, 0.3, 0.5, 0.7, 0.85, 0.95)
# Below this R² the importances are noise.
LEAST_R2 = 0.02
# Left to converge, carried segments could wander off and leave their numbers meaning something else.
CARRIED_STEPS = 2
CHUNK = 50_000


class UnfitError(ValueError):
    """The table cannot be segmented, for a reason that its owner can act on."""


@dataclass
class Input:
    name: str
    encoding: str
    relevance: Relevance
    is_used: bool
    weight: float


class Segmenter(BaseEstimator):
    """Regression-weighted fuzzy c-means, after Kanaev. Rows whose outcome is NaN are described but not learnt from.

    With `focus` 0 the inputs are multiplied by the best regression's importances, as in the thesis. Above 0, that
    share of the spread goes to one more axis, the expected outcome, which carries the curves and interactions that
    no weight can; the inputs then take the importances' square roots, so that lesser ones still count. `n_segments`,
    `focus`, `fuzziness` and `regression` are chosen from the data where they are None.

    Where one input outweighs all the rest, segments are little more than its bands. `tempered` then lets it weigh
    only as much as the second, since the expected outcome carries it already.
    """

    def __init__(
        self,
        n_segments: int | None = None,
        *,
        fewest_segments: int = 2,
        focus: float | None = None,
        fuzziness: float | None = None,
        distance: Distance = "euclidean",
        regression: str | None = None,
        tempered: bool = False,
        wording: Wording | None = None,
        random_state: int = 0,
    ) -> None:
        self.n_segments = n_segments
        self.fewest_segments = fewest_segments
        self.focus = focus
        self.fuzziness = fuzziness
        self.distance = distance
        self.regression = regression
        self.tempered = tempered
        self.wording = wording
        self.random_state = random_state

    def fit(
        self, X: pd.DataFrame, y: ArrayLike, groups: ArrayLike | None = None, like: ArrayLike | None = None
    ) -> Self:
        """`groups` keeps one student's rows in one fold. `like` gives rows' earlier segments to carry on, or 0."""
        outcome = np.asarray(y, dtype=float)
        rows = self._rows_to_learn(X, outcome, groups)
        table, known = X.iloc[rows], outcome[rows]
        self.encoder_ = Encoder().fit(table)
        if not self.encoder_.columns_:
            raise UnfitError("no column is left to segment by: each is empty, has one value or looks like an id")
        members = np.arange(len(rows)) if groups is None else pd.factorize(np.asarray(groups)[rows], False, False)[0]
        comparison = self._weigh(table, known, members if members.max() >= 2 * FOLDS else np.arange(len(rows)))
        encoded = self.encoder_.transform(table)
        self.expectation_, held_out = expect(encoded, known, self._encoded_weights, comparison, self.random_state)
        expected = self.expectation_.predict(encoded)
        few = np.sort(np.random.default_rng(self.random_state).permutation(len(rows))[:CLUSTERED_ROWS])
        earlier = None if like is None else self._carried(np.asarray(like, dtype=int)[rows[few]])
        found = self._divide(self._spaces(encoded[few], expected[few], held_out[few]), known[few], earlier)
        self.quality_, self.cmeans_ = found.quality, found.model
        self.scales_ = self._scales(encoded[few], expected[few], found.quality.focus)
        memberships = found.model.predict_proba(found.points)
        by_outcome = np.argsort(known[few] @ memberships / (memberships.sum(axis=0) + 1e-12))
        self.cmeans_.cluster_centers_ = found.model.cluster_centers_[
            by_outcome if earlier is None else order_like(earlier, memberships)
        ]
        del self.cmeans_.labels_
        profiles = describe(table, known, self.predict_proba(table), self.weights_, self.wording or {})
        self.names_, self.outcomes_ = [own.name for own in profiles], [own.outcome for own in profiles]
        return self

    def transform(self, X: pd.DataFrame) -> Doubles:
        """The weighted space in which rows are clustered."""
        encoded = self.encoder_.transform(X)
        expected = self.expectation_.predict(encoded) if self.quality_.focus else np.zeros(len(X))
        return _points(encoded, expected, self.scales_)

    def predict_proba(self, X: pd.DataFrame) -> Doubles:
        chunks = (X.iloc[start : start + CHUNK] for start in range(0, len(X), CHUNK))
        return np.vstack([self.cmeans_.predict_proba(self.transform(chunk)) for chunk in chunks])

    def predict(self, X: pd.DataFrame) -> Integers:
        """Segments count from 1, and from the lowest outcome unless they carry on earlier ones."""
        return np.asarray(self.predict_proba(X).argmax(axis=1) + 1)

    def profiles(self, X: pd.DataFrame, y: ArrayLike, memberships: Doubles) -> list[Profile]:
        """Describe any rows' segments, under the names that the fit gave them."""
        profiles = describe(X, np.asarray(y, dtype=float), memberships, self.weights_, {})
        for profile, name in zip(profiles, self.names_, strict=True):
            profile.name = name
        return profiles

    @property
    def cautions(self) -> list[str]:
        """Why the segments should not be relied on, if they should not."""
        quality, best = self.quality_, self.scores_[0]
        faults = {
            f"No column predicts the outcome (the best R² is {best.r2:.2f}), so the segments say nothing about it.": (
                not self.is_predictable_
            ),
            "The segments have collapsed: some share a centre or are empty, or rows belong to all about equally. "
            "Ask for fewer, or for a lower fuzziness.": quality.is_collapsed,
            f"The segments are unstable: fits on resampled rows agree with them at only {quality.stability:.2f} "
            "out of 1. Their borders could as well lie elsewhere.": quality.is_unstable,
        }
        return [caution for caution, holds in faults.items() if holds]

    def _carried(self, segments: Integers) -> Doubles | None:
        """Earlier segments as crisp memberships, unless one of them has no row to go by."""
        crisp = segments[:, None] == np.arange(1, (self.n_segments or segments.max()) + 1)
        return crisp.astype(float) if crisp.shape[1] > 1 and crisp.any(axis=0).all() else None

    def _rows_to_learn(self, X: pd.DataFrame, outcome: Doubles, groups: ArrayLike | None) -> Integers:
        known = np.flatnonzero(np.isfinite(outcome))
        contents = pd.util.hash_pandas_object(X.iloc[known], index=False).to_numpy()
        owners = 0 if groups is None else np.asarray(groups)[known]
        rows = known[~pd.DataFrame({"inputs": contents, "outcome": outcome[known], "owner": owners}).duplicated()]
        # In a table of a few coarse columns rows repeat by chance, and dropping them would distort it.
        if len(rows) < 0.5 * len(known) and len(X.columns) <= 5:
            rows = known
        self.duplicates_ = len(known) - len(rows)
        needed = max(FEWEST_ROWS, ROWS_PER_SEGMENT * (self.n_segments or 0))
        if len(rows) < needed:
            raise UnfitError(f"{len(rows)} distinct rows have an outcome, and at least {needed} are needed")
        rows = np.sort(np.random.default_rng(self.random_state).permutation(rows)[:MOST_ROWS])
        if np.ptp(outcome[rows]) == 0:
            raise UnfitError("the outcome is the same in every row")
        self.rows_ = len(rows)
        return rows

    def _weigh(self, table: pd.DataFrame, outcome: Doubles, groups: Integers) -> Comparison:
        """Weigh the inputs, and keep only the significant ones in the encoder."""
        encoded, sources, columns = self.encoder_.transform(table), self.encoder_.sources, self.encoder_.columns_
        comparison = compare(self.encoder_, encoded, outcome, groups, self.regression, self.random_state)
        used = np.isin(np.arange(len(columns)), sources[screen(self.encoder_, encoded, outcome)])
        weights = comparison.weights * used
        self.scores_ = comparison.scores
        self.is_predictable_ = bool(self.scores_[0].r2 >= LEAST_R2 and weights.any())
        weights = weights / weights.sum() if self.is_predictable_ else used / used.sum()
        self.inputs_ = [
            Input(
                c.name, c.encoding, relevance(c, encoded[:, sources == at], outcome), bool(used[at]), float(weights[at])
            )
            for at, c in enumerate(columns)
        ]
        self.weights_ = {own.name: own.weight for own in self.inputs_ if own.is_used}
        self.encoder_.columns_ = [column for column in columns if column.name in self.weights_]
        return comparison

    @property
    def _encoded_weights(self) -> Doubles:
        return np.take(list(self.weights_.values()), self.encoder_.sources)

    def _scales(self, encoded: Doubles, expected: Doubles, focus: float) -> Doubles:
        """A factor per encoded column, and a last one for the expected outcome."""
        cap = sorted(self.weights_.values())[-2:][0] if self.tempered and focus else 1
        weights = np.minimum(self._encoded_weights, cap or 1) ** (0.5 if focus else 1)
        weights *= np.sqrt((1 - focus) / ((encoded * weights).var(axis=0).sum() or 1))
        return np.append(weights, np.sqrt(focus) / (expected.std() or 1))

    def _spaces(self, encoded: Doubles, expected: Doubles, held_out: Doubles) -> list[Space]:
        focuses = [self.focus] if self.focus is not None else FOCUSES if self.is_predictable_ else [0.0]
        scales = {focus: self._scales(encoded, expected, focus) for focus in focuses}
        return [Space(f, _points(encoded, expected, own), _points(encoded, held_out, own)) for f, own in scales.items()]

    def _divide(self, spaces: list[Space], outcome: Doubles, earlier: Doubles | None) -> Partition:
        given = self.n_segments if earlier is None else earlier.shape[1]
        most = int(np.clip(len(outcome) // 50, 3, MOST_SEGMENTS))
        counts = [given] if given else range(min(self.fewest_segments, most), most + 1)
        partitions = []
        for count in counts:
            tried = [
                partition(self._cmeans(count, space.points, earlier), space, outcome, self.fuzziness is not None)
                for space in spaces
            ]
            partitions.append(least_focused(tried, self.random_state))
        self.tried_ = [found.quality for found in partitions]
        chosen = choose(partitions)
        # The weights have seen every outcome, which flatters a short, wide table. The regressions' folds have not.
        for quality in self.tried_:
            quality.explained = max(min(quality.explained, self.scores_[0].r2), 0)
        return chosen

    def _cmeans(self, count: int, points: Doubles, earlier: Doubles | None) -> FuzzyCMeans:
        start = None if earlier is None else earlier.T @ points / earlier.sum(axis=0)[:, None]
        return FuzzyCMeans(
            count,
            fuzziness=self.fuzziness or 2.0,
            distance=self.distance,
            init=start,
            max_iter=MOST_STEPS if start is None else CARRIED_STEPS,
            tol=1e-3,
            random_state=self.random_state,
        )


def _points(encoded: Doubles, expected: Doubles, scales: Doubles) -> Doubles:
    return np.asarray((np.column_stack([encoded, expected]) * scales)[:, scales > 0])
