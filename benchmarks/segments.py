"""Fuzzy c-means beside scikit-fuzzy, and a university's segments beside bands of GPA."""

import numpy as np
import skfuzzy
from sklearn.datasets import make_blobs

from benchmarks.bench import Bench
from benchmarks.measuring import timed
from benchmarks.verdicts import at_least
from earlybell.database import connect
from earlybell.settings import load_settings
from earlybell.tasks.segments import inputs_of, new_segmenter
from earlybell_ml.segments import FuzzyCMeans
from earlybell_ml.segments.bands import best_bands, telling


def best_of_three(work):
    """The result, and the least processor time."""
    return min(((result, cost.cpu) for result, cost in map(timed, [work] * 3)), key=lambda pair: pair[1])


def compare(rows: int, columns: int, clusters: int, iterations: int = 50) -> None:
    """From the same start and for the same iterations."""
    X, _ = make_blobs(rows, columns, centers=clusters, cluster_std=4, random_state=0)
    start = np.random.default_rng(0).dirichlet(np.ones(clusters), rows).T
    first_centres = start**2 @ X / (start**2).sum(axis=1, keepdims=True)
    theirs, their_time = best_of_three(lambda: skfuzzy.cmeans(X.T, clusters, 2, 0, iterations, init=start))
    # scikit-fuzzy starts from memberships, so its first iteration only finds our starting centres.
    model = FuzzyCMeans(clusters, init=first_centres, max_iter=iterations - 1, tol=0)
    memberships, our_time = best_of_three(lambda: model.fit(X).predict_proba(X))
    print(
        f"  {rows:,} x {columns}, {clusters} clusters: {our_time:.3f} s, scikit-fuzzy {their_time:.3f} s, "
        f"centres differ by "
        f"{np.abs(model.cluster_centers_ - theirs[0]).max():.0e}, memberships by "
        f"{np.abs(memberships - theirs[1].T).max():.0e}"
    )
    at_least(f"c-means on {rows:,} rows, times as fast", their_time / our_time, 2)


def against_scikit_fuzzy(_: Bench) -> None:
    compare(200_000, 20, 6)
    compare(2_000, 8, 4)


def against_bands(bench: Bench) -> None:
    """On the last two terms of outcomes. The segments are learnt without those terms; the bands are drawn on them."""
    project = bench.project
    with connect(project.working_database, read_only=True) as connection:
        rows = connection.sql("from segment_features order by term_index, student_id, career").df()
    settings = load_settings(project.settings_file)
    X, y = inputs_of(rows, settings), rows.next_mark.to_numpy(float)
    train, test, mark = ~np.isnan(y) & (rows.terms_ago > 2), ~np.isnan(y) & (rows.terms_ago <= 2), X.columns[0]
    segmenter = new_segmenter(settings, settings.segments.count)
    model, cost = timed(lambda: segmenter.fit(X[train], y[train], rows.student_id[train]))
    cost.show(f"Learning from {model.rows_:,} rows")
    print(*(f"    {name}" for name in model.names_), sep="\n")
    for name, told in {
        "Segments": telling(model.predict(X[test]), X[test], y[test], mark),
        f"Bands of {mark}": best_bands(X[test], y[test], mark, len(model.names_)),
    }.items():
        print(f"  {name} explain {told.outcome:.1%} of the outcome and {told.others:.1%} of the other inputs")
