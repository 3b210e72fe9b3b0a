import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.base import clone
from sklearn.metrics import recall_score, roc_auc_score

from earlybell_ml import storage
from earlybell_ml.dropout import InactivityRule, LSTNet, Perceptron, Trees, lstnet, split_days
from earlybell_ml.dropout.adaptive_cost import AdaptiveCost
from earlybell_ml.dropout.layers import Layers
from earlybell_ml.dropout.level import level_with_history
from earlybell_ml.dropout.series import tensor
from earlybell_ml.evaluation import Examples, backtest

SMALL = {"filters": 8, "units": 8, "skip_units": 4, "epochs": 3, "batch_size": 32}
ESTIMATORS = [InactivityRule(), Trees(rounds=40), Perceptron(), LSTNet(**SMALL)]


def course(seed, weeks=4, students=300, share=0.3, event="event page", visits=(0.15, 0.6)):
    """Daily counts, and who drops out. Those who do visit less often."""
    random = np.random.default_rng(seed)
    drops = random.random(students) < share
    key, day = np.nonzero(random.random((students, 7 * weeks)) < np.where(drops, *visits)[:, None])
    days = pd.DataFrame({"registration_key": key, "day": day, "count": random.integers(1, 9, len(key))})
    days = days.assign(other_mean=0.0, other_max=0.0, other_min=0.0)
    return pd.concat([days.assign(channel="activity"), days.assign(channel=event)], ignore_index=True), drops


def weekly(days, drops, weeks=4):
    key, week = np.arange(len(drops)).repeat(weeks), np.tile(np.arange(1, weeks + 1), len(drops))
    last = np.full((len(drops), 7 * weeks), -1)
    last[days.registration_key, days.day] = days.day
    inactive = 7 * week - 1 - np.maximum.accumulate(last, axis=1)[key, 7 * week - 1]
    X = pd.DataFrame({"study_week": week, "days_inactive": inactive, "entry": np.where(key % 2, "school", "work")})
    return X.assign(days=split_days(days, pd.Series(key))), drops[key]


def risk(model, X):
    return model.predict_proba(X)[:, 1]


@pytest.fixture(scope="module")
def network():
    return LSTNet(**SMALL).fit(*weekly(*course(0)))


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda estimator: type(estimator).__name__)
class TestEveryEstimator:
    def test_it_learns_repeatably_and_survives_storage(self, estimator, tmp_path):
        X, y = weekly(*course(1))
        model = clone(estimator).fit(*weekly(*course(0)))
        storage.save(model, tmp_path / "model")
        assert roc_auc_score(y, risk(model, X)) > 0.75
        np.testing.assert_array_equal(risk(storage.load(tmp_path / "model"), X), risk(model, X))
        np.testing.assert_array_equal(risk(clone(estimator).fit(*weekly(*course(0))), X), risk(model, X))

    def test_a_course_without_activity_is_not_a_class_of_dropouts(self, estimator):
        X, y = weekly(*course(0))
        model = clone(estimator).fit(X, y)
        days, drops = course(1)
        offline = weekly(days[:0], drops)[0].assign(study_week=0, days_inactive=np.nan, entry="never seen")
        assert risk(model, offline).max() < np.quantile(risk(model, X), 0.8)


def test_later_days_cannot_change_an_earlier_week(network):
    days, drops = course(1)
    other, _ = course(2)
    X, _ = weekly(days, drops)
    changed, _ = weekly(pd.concat([days[days.day < 14], other[other.day >= 14]]), drops)
    before, after, early = risk(network, X), risk(network, changed), X.study_week <= 2
    np.testing.assert_allclose(after[early], before[early], atol=1e-6)
    assert np.abs(after - before)[~early].mean() > 0.05


def test_a_week_scored_alone_equals_the_same_week_in_one_pass(network):
    X, _ = weekly(*course(1))
    np.testing.assert_allclose(risk(network, X[X.study_week == 1]), risk(network, X)[X.study_week == 1], atol=1e-6)


@pytest.mark.parametrize("weeks", [1, 4, 40])
def test_courses_of_any_length_are_learnt_and_scored_from_week_one(weeks):
    model = LSTNet(**SMALL).fit(*weekly(*course(0, weeks, 200), weeks))
    X, y = weekly(*course(1, 40, 200), 40)
    for week in (1, weeks):
        assert roc_auc_score(y[X.study_week == week], risk(model, X[X.study_week == week])) > 0.8
    assert np.isfinite(risk(model, X)).all()


def test_event_types_that_were_never_seen_do_no_harm(network):
    days, drops = course(1)
    X, y = weekly(days, drops)
    added = weekly(pd.concat([days, days[days.channel == "activity"].assign(channel="event badge")]), drops)[0]
    renamed = weekly(*course(1, event="event page viewed"))[0]
    np.testing.assert_array_equal(risk(network, added), risk(network, X))
    assert roc_auc_score(y, risk(network, renamed)) > roc_auc_score(y, risk(network, X)) - 0.02
    assert abs(risk(network, renamed).mean() - risk(network, X).mean()) < 0.1


def test_the_skip_gru_links_a_day_to_the_same_weekday_before():
    torch.manual_seed(0)
    layers = Layers(inputs=1, filters=8, width=1, units=2, skip_units=3, dropout=0).eval()
    joined = []
    layers.dense.register_forward_hook(lambda _, inputs, __: joined.append(inputs[0][0, -1, 2:].reshape(7, 3)))
    quiet, one_visit = torch.zeros(1, 21, 1), torch.zeros(1, 21, 1)
    one_visit[0, 2] = 50
    layers(quiet), layers(one_visit)
    assert (joined[0] != joined[1]).any(dim=1).tolist() == [day == 2 for day in range(7)]


def test_the_cost_follows_each_weeks_imbalance():
    week = np.arange(3).repeat(999)
    y = np.concatenate([np.arange(999) < cases for cases in (333, 99, 900)])
    cost = AdaptiveCost(week, y)
    for _ in range(100):
        weights = cost.step(week, y, y.astype(float))
    # A perfect batch has a G-mean and accuracy of 1, so the target is H / e.
    np.testing.assert_allclose(cost.cost, np.array([667 / 334, 901 / 100, 901 / 100]) / np.e, rtol=1e-6)
    assert set(weights[(week == 1) & ~y]) == set(weights[(week == 2) & y]) == {1}
    assert weights[(week == 2) & ~y][0] == weights[(week == 1) & y][0] == cost.cost[1]
    settled = cost.cost.copy()
    cost.step(week[:999], y[:999], np.zeros(999))
    assert cost.cost[0] > settled[0]
    np.testing.assert_array_equal(cost.cost[1:], settled[1:])


def test_the_cost_raises_recall_of_a_rare_outcome_and_leaves_probabilities_fair():
    history, coming = (weekly(*course(seed, students=900, share=0.1, visits=(0.4, 0.6))) for seed in (0, 1))
    adaptive, plain = (LSTNet(**SMALL, adaptive_cost=on).fit(*history) for on in (True, False))
    X, y = coming
    assert recall_score(y, adaptive.predict(X)) > recall_score(y, plain.predict(X)) + 0.15
    assert risk(adaptive, X).mean() == pytest.approx(y.mean(), abs=0.04)


def test_no_tensor_grows_with_the_history(monkeypatch):
    sizes = []

    def measured(*arguments):
        sizes.append((dense := tensor(*arguments)).shape[0] * dense.shape[1])
        return dense

    monkeypatch.setattr(lstnet, "tensor", measured)
    X, y = weekly(*course(0, students=6000))
    model = LSTNet(**SMALL, max_days=5000).fit(X, y)
    assert sum(sizes) <= 5000
    model.predict(X)
    assert max(sizes) <= lstnet.PREDICTED_DAYS + 35 < sum(sizes) / 3


def test_one_bad_held_out_term_does_not_set_the_level_of_the_next():
    terms = [weekly(*course(seed, share=share, visits=(0.5, 0.6))) for seed, share in enumerate((0.2, 0.2, 0.5))]
    X, y = pd.concat([X for X, _ in terms]), np.concatenate([y for _, y in terms])
    model = backtest({"trees": Trees(rounds=20)}, Examples(X, y, np.arange(3).repeat(1200), np.arange(len(y)))).model
    assert model.predict(X).mean() > y.mean() + 0.15
    level_with_history(model, X, y)
    assert model.predict(X).mean() == pytest.approx(y.mean())
