import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from sklearn.impute import KNNImputer
from sklearn.utils.estimator_checks import check_estimator

from earlybell_ml.grades.gaps import fill_gaps
from earlybell_ml.grades.imputers import IMPUTERS, NeighbourImputer, ReconstructionImputer
from earlybell_ml.grades.smo import TOLERANCE, minimise_on_simplex

every_imputer = pytest.mark.parametrize("imputer", IMPUTERS.values(), ids=IMPUTERS)


def transcripts(students=400, courses=8, missing=0.3, seed=0):
    random = np.random.default_rng(seed)
    grades = 70 + 10 * random.normal(size=(students, 1)) + 5 * random.normal(size=(students, courses))
    return grades, np.where(random.random(grades.shape) < missing, np.nan, grades)


@pytest.mark.parametrize("shape", ["plain", "few columns", "duplicates", "on a line", "inside", "all alike"])
@pytest.mark.parametrize("seed", range(8))
def test_smo_meets_the_kkt_conditions_and_agrees_with_a_general_solver(shape, seed):
    random = np.random.default_rng(seed)
    k, known = random.integers(1, 25), random.integers(1, 4) if shape == "few columns" else 12
    P, x = random.normal(size=(known, k)), random.normal(size=known)
    P = {"duplicates": P[:, np.arange(k) // 3], "on a line": np.outer(P[:, 0], P[0]), "all alike": P[:, [0] * k]}.get(
        shape, P
    )
    if shape == "inside":
        x = P @ random.dirichlet(np.ones(k))
    weights = np.full((1, k), 1 / k)
    minimise_on_simplex(((P.T - x) @ (P.T - x).T)[None], weights)

    def loss(w):
        return np.sum((P @ w - x) ** 2) / 2, P.T @ (P @ w - x)

    w = weights[0]
    value, gradient = loss(w)
    assert w.min() >= 0
    assert w.sum() == pytest.approx(1)
    assert gradient[w > 0].max() - gradient.min() < 1.01 * TOLERANCE
    total = {"type": "eq", "fun": lambda w: w.sum() - 1}
    general = minimize(loss, np.full(k, 1 / k), jac=True, bounds=[(0, 1)] * k, constraints=total, tol=1e-12)
    assert value == pytest.approx(general.fun, abs=2 * TOLERANCE)


def test_reconstruction_interpolates_where_plain_neighbours_average():
    complete, row = [[0, 0], [10, 100], [50, 7]], [[2, np.nan]]
    assert ReconstructionImputer(2, min_complete=1).fit(complete).transform(row)[0, 1] == pytest.approx(20)
    assert NeighbourImputer(2, min_complete=1).fit(complete).transform(row)[0, 1] == pytest.approx(50)


def test_neighbours_among_complete_rows_are_those_that_scikit_learn_finds():
    complete, _ = transcripts(300)
    _, gappy = transcripts(600, seed=1)
    ours = NeighbourImputer(7).fit(complete).transform(gappy)
    assert ours == pytest.approx(KNNImputer(n_neighbors=7).fit(complete).transform(gappy))


@every_imputer
def test_imputers_are_scikit_learn_transformers(imputer):
    check_estimator(imputer(), on_skip=None)


@every_imputer
@pytest.mark.parametrize("case", ["ordinary", "no complete row", "empty column", "empty row", "one row", "constant"])
def test_every_gap_is_filled_within_the_range_and_no_known_grade_changes(imputer, case):
    _, grades = transcripts(1 if case == "one row" else 60)
    if case == "no complete row":
        grades[np.arange(60), np.arange(60) % 8] = np.nan
    elif case == "empty column":
        grades[:, 2] = np.nan
    elif case == "empty row":
        grades[5] = np.nan
    elif case == "constant":
        grades = grades * 0 + 60
    given, known = grades.copy(), ~np.isnan(grades)
    filled = imputer().fit_transform(grades)
    assert np.array_equal(grades, given, equal_nan=True)
    assert np.array_equal(filled[known], grades[known])
    assert np.all((np.nanmin(grades) <= filled) & (filled <= np.nanmax(grades)))


@pytest.mark.parametrize("name", ["reconstruction", "knn", "mixture", "cmeans"])
def test_imputers_beat_the_mean_when_no_row_is_complete(name):
    truth, grades = transcripts()
    grades[np.arange(400), np.arange(400) % 8] = np.nan
    errors = [np.std((IMPUTERS[own]().fit_transform(grades) - truth)[np.isnan(grades)]) for own in (name, "mean")]
    assert errors[0] < 0.65 * errors[1]


def test_the_error_on_hidden_grades_is_the_error_on_real_gaps():
    truth, grades = transcripts(1200, missing=0.15)
    transcript, course = np.indices(grades.shape).reshape(2, -1)
    cells = pd.DataFrame({"transcript": transcript, "course_id": course, "merit": grades.ravel()})
    cells = cells.assign(program=np.where(transcript % 2, "law", "art"), is_wanted=transcript < 1000)
    filled, errors = fill_gaps(cells)
    assert filled.index.tolist() == cells.index[cells.is_wanted & cells.merit.isna()].tolist()
    assert errors.imputer.iloc[-1] == "mean"
    assert errors.rmse.iloc[0] == pytest.approx(np.std(filled.merit - truth.ravel()[filled.index]), rel=0.1)
