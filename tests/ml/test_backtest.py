import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression

from earlybell_ml import storage
from earlybell_ml.evaluation import BLEND, Calibrator, Examples, TooFewOutcomesError, audition, backtest
from earlybell_ml.evaluation.figures import calibration_error, found_in_top

CANDIDATES = {"rule": DummyClassifier(), "logistic": LogisticRegression()}


def history(rows=3000, periods=6, slope=1.5, **more):
    rng = np.random.default_rng(0)
    x = rng.normal(size=rows)
    y = rng.random(rows) < expit(slope * x - 1.5)
    return Examples(pd.DataFrame({"x": x}), y, np.arange(rows) * periods // rows, np.arange(rows) % 500, **more)


def test_training_uses_only_outcomes_known_before_the_held_out_terms():
    examples = history(periods=9, known=np.arange(3000) * 9 // 3000 + 2)
    by, [fold] = examples.folds(held_out_terms=2)
    assert by == "terms"
    assert set(examples.period[fold.test]) == {7, 8}
    assert examples.period[fold.train].max() == 5


@pytest.mark.parametrize(("course", "expected"), [(np.arange(3000) % 7, "courses"), (None, "students")])
def test_one_term_holds_out_whole_groups(course, expected):
    examples = history(periods=1, course=course)
    by, folds = examples.folds(held_out_terms=4)
    groups = examples.student if course is None else course
    assert by == expected
    assert all(not set(groups[fold.train]) & set(groups[fold.test]) for fold in folds)
    assert sum(len(fold.test) for fold in folds) == 3000


@pytest.mark.parametrize(("first", "costly", "earns"), [("rule", "logistic", True), ("logistic", "rule", False)])
def test_an_audition_on_a_sample_admits_only_what_adds_to_the_blend(first, costly, earns):
    examples = history(rows=6000)
    result, sample = backtest({first: CANDIDATES[first]}, examples), examples.student < 250
    figures, has_place = audition("costly", CANDIDATES[costly], result, sample)
    assert has_place == earns
    assert set(figures["outcomes"]) == {sample[result.held_out.index].sum()}


def test_too_few_outcomes_say_what_is_lacking():
    with pytest.raises(TooFewOutcomesError, match="only 199 outcomes"):
        backtest(CANDIDATES, history(rows=199))
    rare = Examples(history().X, np.arange(3000) < 19, history().period, history().student)
    with pytest.raises(TooFewOutcomesError, match="19 of 3,000"):
        backtest(CANDIDATES, rare)


def test_the_better_candidate_wins_unless_another_is_pinned(tmp_path):
    result = backtest(CANDIDATES, history())
    assert result.model.weights_["logistic"] > 0.85
    assert result.beats_base_rate
    pooled = result.figures({"yellow": 0.1}).query("period.isna()").set_index("candidate")
    assert pooled.found[BLEND] > 2 * pooled.found["rule"]
    assert backtest(CANDIDATES, history(), pinned="rule").model.weights_ == {"rule": 1.0}

    storage.save(result.model, tmp_path / "model")
    assert np.array_equal(storage.load(tmp_path / "model").predict(history().X), result.model.predict(history().X))


def test_a_model_file_with_a_foreign_type_is_not_opened(tmp_path):
    storage.save({"run": print}, tmp_path / "model")
    with pytest.raises(TypeError, match="print"):
        storage.load(tmp_path / "model")


def test_noise_does_not_beat_the_base_rate():
    assert not backtest(CANDIDATES, history(slope=0)).beats_base_rate


def test_values_are_blended_too():
    risks = history()
    values = Examples(risks.X, 3 * risks.X.x.to_numpy() + risks.y, risks.period, risks.student)
    result = backtest({"mean": DummyRegressor(), "line": LinearRegression()}, values)
    assert result.model.weights_ == {"line": 1.0}
    assert result.figures({}).query("period.isna() and candidate == 'blend'").rmse.item() < 0.5


class Learner(BaseEstimator):
    """Its update either sharpens or reverses what it knows."""

    def __init__(self, after_update=1.0):
        self.after_update = after_update

    def fit(self, X, y):
        self.slope_, self.updates_ = 1.0, []
        return self

    def update(self, X, y, is_new):
        self.slope_ = self.after_update
        self.updates_.append(int(is_new.sum()))

    def predict_proba(self, X):
        return expit(np.outer(self.slope_ * X.x, [-1, 1]))


@pytest.mark.parametrize(("after_update", "updates"), [(2.0, [1000, 500]), (-1.0, [1000])])
def test_an_update_learns_the_new_term_and_is_adopted_only_if_no_worse(after_update, updates):
    first = backtest({"net": Learner(after_update)}, history(rows=3000, periods=6))
    second = backtest({"net": Learner(after_update)}, history(rows=3500, periods=7), previous=first.model)
    assert second.model.estimators_["net"].updates_ == updates
    assert ("worse" in second.notes[0]) == (after_update < 0)


def test_calibration_mends_distorted_scores_and_keeps_their_order():
    rng = np.random.default_rng(1)
    truth = rng.beta(1, 6, 20000)
    y, distorted = rng.random(20000) < truth, np.sqrt(truth)
    mended = Calibrator().fit(distorted, y).predict(distorted)
    assert calibration_error(y, mended) < 0.01 < 0.15 < calibration_error(y, distorted)
    assert np.array_equal(np.argsort(mended), np.argsort(distorted))


def test_ties_at_the_edge_of_a_list_count_by_their_share():
    assert found_in_top(np.array([True, True, False, False, False]), np.array([0.9, 0.5, 0.5, 0.5, 0.5]), 3) == 1.5
