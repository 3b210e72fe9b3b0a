"""Fuzzy c-means, with k-means as its crisp limit."""

from typing import Any, Literal, Self, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import kmeans_plusplus
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

Floats = NDArray[np.floating[Any]]
Distance = Literal["euclidean", "manhattan", "chebyshev", "minkowski"]

# Rows at a time: few enough that an iteration's temporaries stay in the processor's cache.
BLOCK = 4096
# Above this many rows iterations run in single precision, which halves their memory traffic.
MANY_ROWS = 20_000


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
        if self.fuzziness < 1 or min(self.n_clusters, self.n_init, self.max_iter) < 1:
            raise ValueError("fuzziness, n_clusters, n_init and max_iter must each be at least 1")
        if self.distance not in get_args(Distance):
            raise ValueError(f"distance must be one of {', '.join(get_args(Distance))}")
        rows = validate_data(self, X, dtype=np.float64, ensure_min_samples=self.n_clusters)
        mean = rows.mean(axis=0)
        spread = float(np.sqrt(rows[:: len(rows) // MANY_ROWS + 1].var(axis=0).sum())) or 1.0
        blocks = _blocks(rows, mean, spread)
        runs = [self._iterate(blocks, (start - mean) / spread) for start in self._starts(rows)]
        objective, centres, self.n_iter_ = min(runs, key=lambda run: run[0])
        self.cluster_centers_: Floats = centres * spread + mean
        self.objective_ = objective * spread**2
        self.labels_ = np.concatenate([self._squared_distances(block, centres).argmin(axis=0) for block in blocks])
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Rows by clusters: memberships, which add up to 1 in each row."""
        return self._memberships(self._distances(self._checked(X), self.cluster_centers_) ** 2).T

    def predict(self, X: ArrayLike) -> NDArray[np.intp]:
        return np.asarray(self._distances(self._checked(X), self.cluster_centers_).argmin(axis=0))

    def _checked(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, dtype=np.float64, reset=False))

    def _starts(self, rows: Floats) -> list[Floats]:
        if self.init is not None:
            centres = np.asarray(self.init, dtype=float)
            if centres.shape != (self.n_clusters, rows.shape[1]):
                raise ValueError("init must have a row per cluster and a column per input")
            return [centres]
        random = check_random_state(self.random_state)
        sample = rows[random.choice(len(rows), MANY_ROWS, replace=False)] if len(rows) > MANY_ROWS else rows
        return [kmeans_plusplus(sample, self.n_clusters, random_state=random)[0] for _ in range(self.n_init)]

    def _iterate(self, blocks: list[Floats], centres: Floats) -> tuple[float, Floats, int]:
        iterations, shift = 0, np.inf
        while iterations < self.max_iter and shift >= self.tol:
            sums, objective = np.zeros((len(blocks[0]), len(centres))), 0.0
            for block in blocks:
                squared = self._squared_distances(block, centres)
                pull = self._memberships(squared)
                pull **= self.fuzziness
                sums += block @ pull.T
                objective += float(np.vdot(pull, squared))
            mass = sums[-1][:, None]
            moved = np.divide(sums[:-2].T, mass, out=centres.copy(), where=mass > 0)
            iterations, shift, centres = iterations + 1, np.abs(moved - centres).max(), moved
        return objective, centres, iterations

    def _squared_distances(self, block: Floats, centres: Floats) -> Floats:
        if self.distance != "euclidean":
            return self._distances(block[:-2].T, centres) ** 2
        terms = np.column_stack([-2 * centres, np.ones(len(centres)), (centres**2).sum(axis=1)])
        return np.asarray(terms.astype(block.dtype) @ block)

    def _distances(self, rows: Floats, centres: Floats) -> Floats:
        order = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf, "minkowski": self.p}[self.distance]
        return np.asarray(cdist(centres, rows, "minkowski", p=order))

    def _memberships(self, squared: Floats) -> Floats:
        """Clusters by rows."""
        if self.fuzziness == 1:
            return (np.arange(len(squared))[:, None] == squared.argmin(axis=0)).astype(squared.dtype)
        # The floor lets a row that sits on a centre belong to it, and dividing the least keeps any power finite.
        shares = np.maximum(squared, np.sqrt(np.finfo(squared.dtype).tiny))
        np.divide(shares.min(axis=0), shares, out=shares)
        if self.fuzziness != 2:
            shares **= 1 / (self.fuzziness - 1)
        shares /= shares.sum(axis=0)
        return shares


def _blocks(rows: Floats, mean: Floats, spread: float) -> list[Floats]:
    """Standardised rows as columns, each with its squared length and a 1.

    One matrix product then gives all squared distances, and another all the sums that move the centres.
    """
    blocks = []
    for start in range(0, len(rows), BLOCK):
        part = rows[start : start + BLOCK] - mean
        block = np.ones((rows.shape[1] + 2, len(part)), dtype=np.float32 if len(rows) > MANY_ROWS else np.float64)
        part /= spread
        block[:-2] = part.T
        block[-2] = np.einsum("ij,ij->j", block[:-2], block[:-2])
        blocks.append(block)
    return blocks
