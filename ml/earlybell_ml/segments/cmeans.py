"""Fuzzy c-means, with k-means as its crisp limit."""

from typing import Literal, Self, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import kmeans_plusplus
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from earlybell_ml.segments.sweep import BLOCK, Doubles, Singles, blocks_of, sweep

Distance = Literal["euclidean", "manhattan", "chebyshev", "minkowski"]

# Enough rows to place the starting centres.
SAMPLE = 20_000


class FuzzyCMeans(ClusterMixin, BaseEstimator):
    """Clusters in which every row has a share.

    `fuzziness` is the exponent m; at 1 memberships are crisp, and this is k-means. `p` is the Minkowski distance's
    order. A centre is its rows' weighted mean under every distance. `init` gives the starting centres; without it, the
    best of `n_init` k-means++ starts is kept. Iteration stops when no centre moves by `tol` times the data's spread.
    """

    def __init__(
        self,
        n_clusters: int = 4,
        *,
        fuzziness: float = 2.0,
        distance: Distance = "euclidean",
        p: float = 3.0,
        init: ArrayLike | None = None,
        n_init: int = 4,
        max_iter: int = 300,
        tol: float = 1e-5,
        random_state: int | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.fuzziness = fuzziness
        self.distance = distance
        self.p = p
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        if self.fuzziness < 1 or min(self.n_clusters, self.n_init, self.max_iter, self.p) < 1:
            raise ValueError("fuzziness, n_clusters, p, n_init and max_iter must each be at least 1")
        if self.distance not in get_args(Distance):
            raise ValueError(f"distance must be one of {', '.join(get_args(Distance))}")
        rows = validate_data(self, X, dtype=np.float64, ensure_min_samples=self.n_clusters)
        sample = rows[:: len(rows) // SAMPLE + 1]
        # Single precision is ample once the rows are centred and of unit size.
        self.origin_, self.spread_ = np.median(sample, axis=0), float(np.sqrt(sample.var(axis=0).sum())) or 1.0
        blocks = blocks_of(rows, self.origin_, self.spread_)
        runs = [self._iterate(blocks, len(rows), start) for start in self._starts(rows)]
        self.objective_, self.cluster_centers_, self.n_iter_ = min(runs, key=lambda run: run[0])
        self.labels_ = self._memberships(blocks, len(rows)).argmax(axis=1)
        return self

    def predict_proba(self, X: ArrayLike) -> Doubles:
        """Rows by clusters: memberships, which add up to 1 in each row."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        return self._memberships(blocks_of(rows, self.origin_, self.spread_), len(rows))

    def predict(self, X: ArrayLike) -> NDArray[np.intp]:
        return np.asarray(self.predict_proba(X).argmax(axis=1))

    def _starts(self, rows: Doubles) -> list[Doubles]:
        if self.init is not None:
            centres = np.asarray(self.init, dtype=float)
            if centres.shape != (self.n_clusters, rows.shape[1]):
                raise ValueError("init must have a row per cluster and a column per input")
            return [centres]
        random = check_random_state(self.random_state)
        sample = rows[random.choice(len(rows), SAMPLE, replace=False)] if len(rows) > SAMPLE else rows
        return [kmeans_plusplus(sample, self.n_clusters, random_state=random)[0] for _ in range(self.n_init)]

    def _iterate(self, blocks: Singles, count: int, centres: Doubles) -> tuple[float, Doubles, int]:
        shares = np.empty((len(blocks), self.n_clusters, BLOCK), dtype=np.float32)
        iterations, shift = 0, np.inf
        while iterations < self.max_iter and shift >= self.tol * self.spread_:
            moved, cost = self._sweep(blocks, count, centres, shares)
            iterations, shift, centres = iterations + 1, np.abs(moved - centres).max(), moved
        return cost, centres, iterations

    def _memberships(self, blocks: Singles, count: int) -> Doubles:
        shares = np.empty((len(blocks), self.n_clusters, BLOCK), dtype=np.float32)
        self._sweep(blocks, count, self.cluster_centers_, shares)
        return shares.transpose(0, 2, 1).astype(np.float64, order="C").reshape(-1, self.n_clusters)[:count]

    def _sweep(self, blocks: Singles, count: int, centres: Doubles, shares: Singles) -> tuple[Doubles, float]:
        """Fill in the memberships. Returns the centres that they imply, and the cost."""
        order = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf, "minkowski": self.p}[self.distance]
        scaled = np.ascontiguousarray((centres - self.origin_) / self.spread_, dtype=np.float32)
        sums, mass, cost = sweep(blocks, count, scaled, float(self.fuzziness), float(order), shares)
        # A cluster that has lost all its rows stays where it was.
        moved = np.divide(sums, mass[:, None], out=scaled.astype(np.float64), where=mass[:, None] > 0)
        return moved * self.spread_ + self.origin_, cost * self.spread_**2
