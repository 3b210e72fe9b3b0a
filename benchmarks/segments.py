"""Fuzzy c-means beside scikit-fuzzy, from the same start and for the same iterations."""

import time

import numpy as np
import skfuzzy
from sklearn.datasets import make_blobs

from earlybell_ml.segments import FuzzyCMeans


def timed(work):
    """The result, and the least processor time of three runs."""
    seconds = []
    for _ in range(3):
        start = time.process_time()
        result = work()
        seconds.append(time.process_time() - start)
    return result, min(seconds)


def compare(rows, columns, clusters, iterations=50):
    X, _ = make_blobs(rows, columns, centers=clusters, cluster_std=4, random_state=0)
    start = np.random.default_rng(0).dirichlet(np.ones(clusters), rows).T
    first_centres = start**2 @ X / (start**2).sum(axis=1, keepdims=True)
    theirs, their_time = timed(lambda: skfuzzy.cmeans(X.T, clusters, 2, 0, iterations, init=start))
    # scikit-fuzzy starts from memberships, so its first iteration only finds our starting centres.
    model = FuzzyCMeans(clusters, init=first_centres, max_iter=iterations - 1, tol=0)
    memberships, our_time = timed(lambda: model.fit(X).predict_proba(X))
    print(
        f"{rows:,} x {columns}, {clusters} clusters: {our_time:.3f} s, scikit-fuzzy {their_time:.3f} s, "
        f"{their_time / our_time:.1f} times as fast; centres differ by "
        f"{np.abs(model.cluster_centers_ - theirs[0]).max():.0e}, memberships by "
        f"{np.abs(memberships - theirs[1].T).max():.0e}"
    )


if __name__ == "__main__":
    compare(200_000, 20, 6)
    compare(2_000, 8, 4)
