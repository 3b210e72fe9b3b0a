import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.utils.estimator_checks import check_estimator

from earlybell_ml.segments import FuzzyCMeans

METRICS = {"euclidean": {"p": 2}, "manhattan": {"p": 1}, "chebyshev": {"p": np.inf}, "minkowski": {"p": 3}}


def textbook_memberships(X, centres, fuzziness, distance):
    closeness = cdist(X, centres, "minkowski", **METRICS[distance]) ** (-2 / (fuzziness - 1))
    return closeness / closeness.sum(axis=1, keepdims=True)


def test_it_is_a_scikit_learn_estimator():
    check_estimator(FuzzyCMeans(3), on_skip=None)


@pytest.mark.parametrize("distance", METRICS)
@pytest.mark.parametrize(("fuzziness", "rows"), [(2, 1025), (1.5, 512), (1.25, 90), (2.7, 37)])
def test_it_follows_the_textbook_iteration(distance, fuzziness, rows):
    X = make_blobs(rows, 5, centers=3, cluster_std=3, random_state=rows)[0] + 1e6
    centres = X[:3] + 0.1
    model = FuzzyCMeans(3, fuzziness=fuzziness, distance=distance, init=centres, max_iter=15, tol=0).fit(X)
    for _ in range(15):
        pull = textbook_memberships(X, centres, fuzziness, distance) ** fuzziness
        centres = pull.T @ X / pull.sum(axis=0)[:, None]
    assert np.abs(model.cluster_centers_ - centres).max() < 1e-4
    assert np.abs(model.predict_proba(X) - textbook_memberships(X, centres, fuzziness, distance)).max() < 1e-4


def test_at_fuzziness_one_it_is_k_means():
    X = make_blobs(700, 4, centers=4, cluster_std=3, random_state=1)[0]
    ours, theirs = FuzzyCMeans(4, fuzziness=1, init=X[:4]).fit(X), KMeans(4, init=X[:4], tol=0).fit(X)
    assert (ours.predict_proba(X) == np.eye(4)[theirs.labels_]).all()
    assert ours.objective_ == pytest.approx(theirs.inertia_, rel=1e-5)


def test_a_row_on_a_centre_belongs_to_it_and_equal_rows_are_shared():
    X = np.repeat([[0.0, 0.0], [1.0, 1.0]], 5, axis=0)
    assert FuzzyCMeans(2).fit(X).predict_proba(X).max(axis=1) == pytest.approx(1)
    assert FuzzyCMeans(2).fit(X[:5]).predict_proba(X[:5]) == pytest.approx(0.5)
