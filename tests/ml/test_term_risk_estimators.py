import copy

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.special import expit
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

from earlybell_ml import storage
from earlybell_ml.attribution import attributions
from earlybell_ml.drift import input_drift
from earlybell_ml.term_risk.linear import LogisticRisk, gpa_rule
from earlybell_ml.term_risk.network import NetworkCommittee, _later_outcomes
from earlybell_ml.term_risk.trees import BoostedRisk
from earlybell_ml.term_risk.wils import Wils, focal_loss


def students(rows=2000, seed=0):
    rng = np.random.default_rng(seed)
    mark, homework = rng.normal(2.8, 0.6, rows), rng.random(rows)
    X = pd.DataFrame(
        {
            "cumulative_mark": mark,
            "term_mark": np.where(rng.random(rows) < 0.1, np.nan, mark + rng.normal(0, 0.5, rows)),
            "program": pd.Categorical(rng.choice(["arts", "science", None], rows)),
            "homework_share": homework,
        }
    )
    return X, rng.random(rows) < expit(-2.5 * (mark - 2.2) - 4 * (homework - 0.5))


def auc(model, X, y):
    return roc_auc_score(y, model.predict_proba(X)[:, 1])


@pytest.mark.parametrize("estimator", [gpa_rule(), LogisticRisk(), BoostedRisk(), NetworkCommittee(), Wils()], ids=repr)
@pytest.mark.parametrize("direction", [1, -1])
def test_every_estimator_learns_repeats_and_survives_storage(estimator, direction, tmp_path):
    (X, y), (later, truth) = students(1000), students(seed=1)
    for frame in (X, later):
        frame[["cumulative_mark", "term_mark"]] *= direction
    later["program"] = later["program"].cat.rename_categories({"arts": "new"})
    model = clone(estimator).fit(X, y)
    assert model.get_params() == estimator.get_params()
    assert auc(model, later, truth) > 0.75
    storage.save(clone(estimator).fit(X, y), tmp_path / "model")
    assert np.array_equal(storage.load(tmp_path / "model").predict_proba(later), model.predict_proba(later))


def test_widening_changes_no_output_and_an_update_then_learns_the_new_input():
    (X, y), (later, truth) = students(6000), students(seed=1)
    narrow = Wils().fit(X.drop(columns="homework_share")[:2000], y[:2000])
    X.loc[:1999, "homework_share"] = np.nan
    wide = copy.deepcopy(narrow).widen(X)
    assert len(wide.weights_[0]) == len(narrow.weights_[0]) + 2
    assert wide.predict_proba(later) == pytest.approx(narrow.predict_proba(later), abs=1e-6)
    updated = copy.deepcopy(narrow).update(X, y, np.arange(6000) >= 2000)
    assert auc(updated, later, truth) > auc(narrow, later, truth) + 0.03


def test_an_update_does_not_forget():
    (X, y), (later, truth) = students(4000), students(seed=1)
    model = Wils().fit(X[:3700], y[:3700])
    before = auc(model, later, truth)
    y[3700:] = ~y[3700:]
    assert auc(model.update(X, y, np.arange(4000) >= 3700), later, truth) > before - 0.05


def test_the_prior_has_its_share_of_the_result():
    X, y = students(500)
    model = Wils(alpha=0.5).fit(X, y)
    network_part = model.predict_proba(X)[:, 1] - 0.5 * model.prior_.predict_proba(X)[:, 1]
    assert -1e-6 < network_part.min() < network_part.max() < 0.5


def test_later_outcomes_stay_with_their_student_and_count_only_where_the_history_reaches():
    student, period = np.tile([0, 1], 4), np.repeat([10, 20, 30, 40], 2)
    happens, is_seen = _later_outcomes((student == 0) & (period == 40), student, period)
    assert happens[student == 0].tolist() == [[0, 1], [0, 1], [1, 1], [1, 1]]
    assert not happens[student == 1].any()
    assert is_seen[student == 1].tolist() == [[1, 1], [1, 0], [1, 0], [0, 0]]


def test_focal_loss_turns_down_easy_rows_and_up_cases():
    probability, y = torch.tensor([0.1, 0.1]), torch.tensor([False, True])
    assert (focal_loss(probability, y, 2, 3) / focal_loss(probability, y, 0, 1)).tolist() == pytest.approx(
        [0.01, 3 * 0.81]
    )


def test_attributions_are_the_log_odds_that_a_group_adds():
    X = pd.DataFrame({"a": [0.0, 1.0, 5.0], "b": [2.0, 0.0, 1.0]})
    found = attributions(lambda rows: expit(rows.a - 2 * rows.b), X, {"a": ["a"], "b": ["b"], "absent": ["c"]})
    assert found.round(6).to_dict("list") == {"a": [-1, 0, 4], "b": [-2, 2, 0]}


def test_a_shift_is_drift_and_a_season_is_not():
    rng, period = np.random.default_rng(0), np.repeat(np.arange(4), 500)
    history = pd.DataFrame({"mark": rng.normal(size=2000), "season": period % 2})
    today = pd.DataFrame({"mark": rng.normal(1, size=500), "season": 0})
    assert input_drift(history, period, today).set_index("input").has_drifted.to_dict() == {
        "mark": True,
        "season": False,
    }
