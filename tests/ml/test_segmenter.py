import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import adjusted_rand_score

from earlybell_ml import storage
from earlybell_ml.segments.encoding import Encoder, looks_like_id
from earlybell_ml.segments.relevance import explained, relevance
from earlybell_ml.segments.segmenter import Segmenter, UnfitError

KINDS = np.array([[0, 0], [6, 0], [0, 6], [6, 6]])


def planted(rows=400, seed=0):
    """Four kinds of student in two columns, among columns that do not matter."""
    random = np.random.default_rng(seed)
    kind = random.integers(4, size=rows)
    X = pd.DataFrame(KINDS[kind] + random.normal(0, 0.7, (rows, 2)), columns=["hours", "marks"])
    X[[f"noise {n}" for n in range(6)]] = random.normal(0, 50, (rows, 6))
    X["hall"] = random.choice(["north", "south", None], rows)
    return X, X.hours + 2 * X.marks + random.normal(0, 1, rows), kind


@pytest.fixture(scope="module")
def fitted():
    return Segmenter().fit(*planted()[:2])


def test_planted_kinds_are_found_counted_and_named(fitted):
    X, _, kind = planted(seed=1)
    assert (fitted.predict(X) == kind + 1).mean() > 0.99
    assert [name.lower().replace("much ", "") for name in fitted.names_] == [
        "lower marks, lower hours",
        "lower marks, higher hours",
        "higher marks, lower hours",
        "higher marks, higher hours",
    ]
    assert fitted.cautions == []


def test_there_is_one_weight_per_column_in_proportion_to_what_it_explains(fitted):
    weights = {own.name: own.weight for own in fitted.inputs_}
    assert list(weights) == list(planted()[0])
    assert sum(weights.values()) == pytest.approx(1)
    assert (weights["marks"], weights["hours"]) == pytest.approx((0.8, 0.2), abs=0.04)


def test_all_regressions_are_scored_on_held_out_rows(fitted):
    assert len(fitted.scores_) == 8
    best = fitted.scores_[0]
    assert best.name in {"linear", "lasso", "ridge", "polynomial"}
    assert best.rmse == pytest.approx(1, abs=0.1)
    assert best.mae < best.rmse == pytest.approx(best.mse**0.5)
    assert best.adjusted_r2 < best.r2


def test_a_stored_segmenter_places_rows_alike(fitted, tmp_path):
    storage.save(fitted, tmp_path / "model")
    X = planted(seed=2)[0]
    assert (storage.load(tmp_path / "model").predict_proba(X) == fitted.predict_proba(X)).all()


def test_a_refit_keeps_identities_even_when_the_outcomes_change_order(fitted):
    X, _, _ = planted(seed=3)
    again = Segmenter(regression="ridge").fit(X, -X.hours - 2 * X.marks, like=fitted.predict(X) * (X.index < 100))
    assert (again.predict(X) == fitted.predict(X)).mean() > 0.98


def test_the_published_method_multiplies_inputs_by_weights():
    X, y, kind = planted()
    model = Segmenter(4, focus=0, regression="linear").fit(X[["hours", "marks"]], y)
    ratio = model.transform(X).max(axis=0) / list(model.weights_.values())
    assert ratio[0] == pytest.approx(ratio[1])
    assert adjusted_rand_score(kind, model.predict(X)) > 0.8


def test_the_expected_outcome_finds_a_curve_that_weights_miss():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.uniform(-1, 1, (800, 2)), columns=["a", "b"])
    y = (X.a**2 + X.b**2).to_numpy()
    shares = [
        explained(Segmenter(3, focus=focus, regression="boosted").fit(X[:500], y[:500]).predict(X[500:]), y[500:])
        for focus in (0, None)
    ]
    assert shares[0] < 0.2 < 0.7 < shares[1]


def test_noise_is_said_to_predict_nothing_and_collapse_is_detected():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(300, 30))).add_prefix("x")
    noise = Segmenter(3, regression="ridge").fit(X, random.normal(size=300))
    assert noise.cautions[0].startswith("No column predicts the outcome")
    assert noise.quality_.explained < 0.02
    flat = {"n_segments": 4, "focus": 0, "regression": "ridge"}
    y = X.iloc[:, :15].sum(axis=1)
    assert "collapsed" in Segmenter(**flat, fuzziness=2).fit(X, y).cautions[0]
    rescued = Segmenter(**flat).fit(X, y)
    assert rescued.quality_.fuzziness < 2
    assert [caution.split(":")[0] for caution in rescued.cautions] == ["The segments are unstable"]


def test_duplicates_count_once_and_groups_stay_in_one_fold():
    random = np.random.default_rng(0)
    student = np.arange(60).repeat(10)
    X = pd.DataFrame(random.normal(size=(60, 3))[student] + random.normal(0, 1e-3, (600, 3))).add_prefix("x")
    y = random.normal(size=60)[student]
    assert Segmenter(2, regression="boosted").fit(X, y).scores_[0].r2 > 0.3
    grouped = Segmenter(2, regression="boosted").fit(pd.concat([X, X]), np.tile(y, 2), np.tile(student, 2))
    assert (grouped.duplicates_, grouped.rows_) == (600, 600)
    assert grouped.scores_[0].r2 < 0.1


def test_what_cannot_be_segmented_says_why():
    X, y, _ = planted(60)
    for inputs, outcome, why in [
        (X[:29], y[:29], "at least 30"),
        (X, 0 * y, "same in"),
        (X[[]].assign(a=1), y, "no col"),
    ]:
        with pytest.raises(UnfitError, match=why):
            Segmenter().fit(inputs, outcome)


def test_columns_are_encoded_by_their_cardinality():
    rows = np.arange(300)
    X = pd.DataFrame({f"of {count}": (rows % count).astype(str) for count in (1, 2, 5, 40, 300)})
    X["wild"] = np.r_[np.nan, np.inf, 1e9, rows[3:] % 7]
    encoder = Encoder().fit(X)
    assert [column.encoding for column in encoder.columns_] == ["label", "one-hot", "hashed", "number"]
    assert encoder.left_out_ == {"of 1": "it has one value", "of 300": "it looks like an id"}
    assert encoder.transform(X)[:4, -2:].tolist() == [[0.5, 1], [0.5, 1], [1, 0], [0.5, 0]]
    assert encoder.transform(X.assign(**{"of 2": "new"}))[0, 0] == 0.5


def test_ids_are_told_from_measures():
    random = np.random.default_rng(0)
    ids = {"row": np.arange(200), "StudentID": np.arange(200) // 4, "no.": 20_240_000 + random.permutation(9999)[:200]}
    measures = {"income": random.integers(9000, 200_000, 200), "paid": np.arange(200) % 2, "mid": random.random(200)}
    assert {name for name, values in (ids | measures).items() if looks_like_id(name, pd.Series(values))} == set(ids)


def test_significance_agrees_with_scipy():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"two": random.choice(list("ab"), 90), "three": random.choice(list("abc"), 90)})
    y = random.normal(size=90)
    for column, test in zip(Encoder().fit(X).columns_, (stats.ttest_ind, stats.f_oneway), strict=True):
        expected = test(*(y[X[column.name] == level] for level in column.levels)).pvalue
        assert relevance(column, column.encode(X[column.name]), y).p_value == pytest.approx(expected)
