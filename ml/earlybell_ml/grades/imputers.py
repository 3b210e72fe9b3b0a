"""Five ways to fill the gaps in a matrix of students by courses. None changes a known grade."""

from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.cluster import kmeans_plusplus
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import ThreadpoolController

from earlybell_ml.arrays import Floats
from earlybell_ml.cores import side_by_side
from earlybell_ml.grades.smo import keep_nearest, minimise_on_simplex
from earlybell_ml.segments import FuzzyCMeans

BLOCK = 256  # rows filled at a time, which bounds memory
THREAD_POOLS = ThreadpoolController()


class MeanImputer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Fills a gap with its course's mean. A course with no grade at all takes the mean of the whole matrix.

    The other imputers extend it, and work on deviations from those means in units of their overall spread.
    """

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        grades = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan")
        known = ~np.isnan(grades)
        totals, counts = np.nansum(grades, axis=0), known.sum(axis=0)
        self.means_ = np.where(counts > 0, totals / counts.clip(1), totals.sum() / max(counts.sum(), 1))
        self.spread_ = float(np.sqrt(np.nansum((grades - self.means_) ** 2) / max(counts.sum(), 1))) or 1.0
        self.range_ = (grades[known].min(), grades[known].max()) if known.any() else (0.0, 0.0)
        self._learn((grades - self.means_) / self.spread_)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        grades: Floats = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", copy=True, reset=False)
        incomplete = np.flatnonzero(np.isnan(grades).any(axis=1))

        def fill(start: int) -> None:
            rows = incomplete[start : start + BLOCK]
            guesses = self.means_ + self.spread_ * self._guess((grades[rows] - self.means_) / self.spread_)
            grades[rows] = np.where(np.isnan(grades[rows]), guesses.clip(*self.range_), grades[rows])

        with THREAD_POOLS.limit(limits=1, user_api="blas"):
            side_by_side({start: partial(fill, start) for start in range(0, len(incomplete), BLOCK)})
        return grades

    def _learn(self, deviations: Floats) -> None:
        pass

    def _guess(self, deviations: Floats) -> Floats:
        return np.zeros_like(deviations)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def roughly_filled(deviations: Floats) -> Floats:
    """Fill each row's gaps with its own mean deviation, shrunk as if it had one more grade that was average."""
    gaps = np.isnan(deviations)
    level = np.nansum(deviations, axis=1, keepdims=True) / (1 + (~gaps).sum(axis=1, keepdims=True))
    return np.where(gaps, level, deviations)


class NeighbourImputer(MeanImputer):
    """Fills a row's gaps with the mean of the `n_neighbors` complete rows nearest to it in its known columns.

    With under `min_complete` complete rows, which is common, every row is a donor, its own gaps roughly filled.
    """

    def __init__(self, n_neighbors: int = 30, min_complete: int = 200) -> None:
        self.n_neighbors = n_neighbors
        self.min_complete = min_complete

    def _learn(self, deviations: Floats) -> None:
        if self.n_neighbors < 1:
            raise ValueError(f"n_neighbors must be at least 1, not {self.n_neighbors}")
        complete = ~np.isnan(deviations).any(axis=1)
        donors = deviations[complete] if complete.sum() >= max(self.min_complete, 1) else deviations
        self.donor_gaps_ = np.ascontiguousarray(np.isnan(donors))
        self.donors_ = roughly_filled(donors)
        # Squared distance over a row's known columns is, but for a constant, one product with this matrix.
        self.expansion_ = np.vstack([self.donors_.T**2, -2 * self.donors_.T]).astype(np.float32)

    def _guess(self, deviations: Floats) -> Floats:
        gaps, values = np.ascontiguousarray(np.isnan(deviations)), np.nan_to_num(deviations)
        distances = np.hstack([~gaps, values]).astype(np.float32) @ self.expansion_
        nearest = np.full((len(values), min(self.n_neighbors, len(self.donors_))), -1)
        keep_nearest(distances, gaps, self.donor_gaps_, nearest)
        # A row with no known grade is equally near to all, so it has no neighbours and takes the means.
        found = (nearest >= 0) & ~gaps.all(axis=1, keepdims=True)
        weights = found / found.sum(axis=1, keepdims=True).clip(1)
        neighbours = self.donors_[nearest]
        self._reweigh(weights, neighbours, deviations)
        guesses: Floats = (weights[:, None] @ neighbours)[:, 0]
        return guesses

    def _reweigh(self, weights: Floats, neighbours: Floats, deviations: Floats) -> None:
        pass


class ReconstructionImputer(NeighbourImputer):
    """Local linear reconstruction, after Cao, Cao, Li and Sun.

    The neighbours are weighted to reconstruct the row's known grades as well as a convex combination can.
    """

    def _reweigh(self, weights: Floats, neighbours: Floats, deviations: Floats) -> None:
        rows = deviations[:, None]
        differences = np.where(np.isnan(rows), 0, neighbours - rows)
        minimise_on_simplex(differences @ differences.transpose(0, 2, 1), weights)


class MixtureImputer(MeanImputer):
    """Fills a gap with its expectation under a Gaussian mixture, fitted by EM to at most `max_rows` rows."""

    def __init__(self, n_components: int = 3, n_iter: int = 10, max_rows: int = 2000, random_state: int = 0) -> None:
        self.n_components = n_components
        self.n_iter = n_iter
        self.max_rows = max_rows
        self.random_state = random_state

    def _learn(self, deviations: Floats) -> None:
        rows = np.random.default_rng(self.random_state).permutation(deviations)[: self.max_rows]
        count, width = min(self.n_components, len(rows)), rows.shape[1]
        prior = (np.eye(width) + 0.5) / 1.5  # worth `width` rows, so that a small component stays invertible
        self.centres_ = kmeans_plusplus(roughly_filled(rows), count, random_state=self.random_state)[0] / 2
        self.covariances_, self.shares_ = np.stack([prior] * count), np.full(count, 1 / count)
        for _ in range(self.n_iter):
            memberships, expected, precisions = self._condition(rows)
            sizes = memberships.sum(axis=1) + 1e-9
            self.shares_ = sizes / sizes.sum()
            self.centres_ = np.einsum("kn,knd->kd", memberships, expected) / sizes[:, None]
            for k, covariance in enumerate(self.covariances_):
                centred = expected[k] - self.centres_[k]
                explained = covariance @ np.tensordot(memberships[k], precisions[k], 1) @ covariance
                scatter = (centred.T * memberships[k]) @ centred + sizes[k] * covariance - explained
                self.covariances_[k] = (scatter + width * prior) / (sizes[k] + width)

    def _condition(self, rows: Floats) -> tuple[Floats, Floats, Floats]:
        """Per component and row: its membership, its expected grades, and the precision of its known ones."""
        known = ~np.isnan(rows)
        pairs = known[:, :, None] & known[:, None, :]
        # Identity in place of the unknown rows and columns gives every pattern of gaps one shape.
        padded = np.where(pairs, self.covariances_[:, None], np.eye(rows.shape[1]))
        precisions = np.linalg.inv(padded) * pairs
        centred = np.nan_to_num(rows - self.centres_[:, None])
        solved = (precisions @ centred[..., None])[..., 0]
        likelihoods = -((centred * solved).sum(axis=2) + np.linalg.slogdet(padded)[1]) / 2
        memberships = softmax(likelihoods + np.log(self.shares_)[:, None], axis=0)
        return memberships, self.centres_[:, None] + solved @ self.covariances_, precisions

    def _guess(self, deviations: Floats) -> Floats:
        memberships, expected, _ = self._condition(deviations)
        guesses: Floats = np.einsum("kn,knd->nd", memberships, expected)
        return guesses


class CMeansImputer(MeanImputer):
    """Fills a row's gaps with the centres of fuzzy clusters, each weighted by the row's membership.

    Memberships are found with the gaps roughly filled, then again with the gaps as those memberships fill them.
    """

    # In many dimensions the usual fuzziness of 2 draws every centre to the overall mean.
    def __init__(self, n_clusters: int = 6, fuzziness: float = 1.3, random_state: int = 0) -> None:
        self.n_clusters = n_clusters
        self.fuzziness = fuzziness
        self.random_state = random_state

    def _learn(self, deviations: Floats) -> None:
        count = min(self.n_clusters, len(deviations))
        clusters = FuzzyCMeans(count, fuzziness=self.fuzziness, n_init=1, tol=1e-2, random_state=self.random_state)
        self.clusters_ = clusters.fit(roughly_filled(deviations))

    def _guess(self, deviations: Floats) -> Floats:
        guesses = roughly_filled(deviations)
        for _ in range(2):
            filled = np.where(np.isnan(deviations), guesses, deviations)
            guesses = self.clusters_.predict_proba(filled) @ self.clusters_.cluster_centers_
        return guesses


IMPUTERS: dict[str, type[MeanImputer]] = {
    "reconstruction": ReconstructionImputer,
    "mean": MeanImputer,
    "knn": NeighbourImputer,
    "mixture": MixtureImputer,
    "cmeans": CMeansImputer,
}
