from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from earlybell_ml import storage
from earlybell_ml.evaluation import TooFewOutcomesError
from earlybell_ml.grades.forecaster import Forecaster
from earlybell_ml.grades.inputs import INTERIM, History, Inputs

NOISE = 0.08


def simulated(cohorts=6, students=150, letters=False, level=0.62):
    """Two years of four courses. B0 builds on A0, and B3 is a lottery. The last cohort's second year is to come."""
    random, parts = np.random.default_rng(0), []
    for cohort in range(cohorts):
        ability = 0.1 * random.normal(size=(students, 1))
        merits = level + np.linspace(-0.05, 0.05, 8) + ability + NOISE * random.normal(size=(students, 8))
        merits[:, 4] += 0.7 * (merits[:, 0] - level - ability[:, 0])
        merits[:, 7] -= ability[:, 0]
        student, course = np.indices(merits.shape).reshape(2, -1)
        columns = {"student": cohort * students + student, "year": course // 4, "merit": merits.ravel().clip(0, 1)}
        names = np.array(["A0", "A1", "A2", "A3", "B0", "B1", "B2", "B3"])[course]
        parts.append(pd.DataFrame(columns).assign(course_id=names, period=365 * (cohort + course // 4)))
    rows = pd.concat(parts, ignore_index=True)
    rows = rows[(rows.year == 1) | (random.random(len(rows)) > 0.1)].reset_index(drop=True)
    if letters:
        rows["merit"] = (rows.merit * 1.6 - 0.3).clip(0, 1).mul(4).round() / 4
    rows = rows.assign(
        failed=(rows.merit < 0.5) * 1.0, known=rows.period + 300, transcript=rows.student * 2 + rows.year
    )
    known = rows[rows.year == 0].assign(transcript=lambda first: first.transcript + 1)
    deviations = (known.merit - known.groupby("course_id").merit.transform("mean")).groupby(known.transcript)
    rows = rows.assign(
        is_repeat=0.0,
        subject="law",
        matrix=rows.course_id,
        instructor=pd.Series(dtype="str"),
        grades_known=rows.transcript.map(deviations.size()).fillna(0),
        mean_deviation=rows.transcript.map(deviations.mean()),
        deviation_spread=rows.transcript.map(deviations.std()),
        relative_load=1.0,
        course_grades=100,
        **dict.fromkeys(INTERIM, np.nan),
    ).drop(columns="year")
    related = [(f"B{course}", f"A{slot}", True, slot) for course in range(4) for slot in range(4)]
    related = pd.DataFrame(related, columns=["matrix", "other_id", "is_predecessor", "slot"])
    coming = rows.period == rows.period.max()
    return History(rows[~coming], known, rows[~coming], related, 0.5), rows[coming]


def forecast(model, history, coming):
    return model.predict(coming.assign(merit=np.nan, failed=np.nan), history.transcripts)


def rmse(forecasts, coming):
    return np.sqrt(np.mean((forecasts.merit - coming.merit) ** 2))


@pytest.fixture(scope="module")
def learnt():
    history, coming = simulated(students=400)
    model = Forecaster()
    model.learn(history)
    return model, history, coming


def test_forecasts_come_close_to_the_noise_and_risks_come_true(learnt):
    model, history, coming = learnt
    forecasts = forecast(model, history, coming)
    assert NOISE < rmse(forecasts, coming) < 1.15 * NOISE
    assert roc_auc_score(coming.failed, forecasts.fail_probability) > 0.85
    assert forecasts.fail_probability.mean() == pytest.approx(coming.failed.mean(), abs=0.02)


@pytest.mark.parametrize("letters", [False, True])
def test_intervals_hold_four_grades_in_five(letters):
    history, coming = simulated(students=500, letters=letters)
    model = Forecaster("mixed")
    model.learn(history)
    forecasts = forecast(model, history, coming)
    assert coming.merit.between(forecasts.lower, forecasts.upper).mean() == pytest.approx(0.8, abs=0.03)
    assert ((forecasts.lower >= 0) & (forecasts.lower <= forecasts.merit) & (forecasts.merit <= forecasts.upper)).all()


def test_a_lottery_is_not_predictable_and_a_sequel_names_its_predecessor(learnt):
    model, history, coming = learnt
    ratios = forecast(model, history, coming).relative_rmse.groupby(coming.course_id).first()
    assert ratios["B3"] > 0.97 > 0.75 > ratios["B0"]
    weights = model.bearing().query("matrix == 'B0'").set_index("predecessor_id").weight
    assert weights["A0"] > 0.6 > 0.2 > weights.drop("A0").max()


def test_a_new_course_follows_the_transcript_but_is_not_judged(learnt):
    model, history, coming = learnt
    renamed = coming[coming.course_id == "B1"].assign(course_id="NEW", matrix="NEW", subject="new", course_grades=0)
    forecasts = forecast(model, history, renamed)
    assert rmse(forecasts, renamed) < 0.85 * renamed.merit.std()
    assert forecasts.relative_rmse.isna().all()


def test_a_stored_model_forecasts_the_same(learnt, tmp_path):
    model, history, coming = learnt
    storage.save(model, tmp_path / "model")
    assert forecast(storage.load(tmp_path / "model"), history, coming).equals(forecast(model, history, coming))


def test_held_out_grades_do_not_reach_any_input():
    history, _ = simulated()
    last = history.rows.period.max()
    rows = history.rows.assign(merit=history.rows.merit.mask(history.rows.period == last, 0.1))
    changed = replace(history, rows=rows, results=rows)
    assert Inputs().learn(history, last).equals(Inputs().learn(changed, last))


@pytest.mark.parametrize("pinned", ["rule", "trees", "forest"])
def test_each_candidate_can_be_pinned(pinned, tmp_path):
    history, coming = simulated(cohorts=3, students=80)
    history, coming = replace(history, related=history.related[:4]), coming[coming.course_id == "B0"]
    model = Forecaster(pinned)
    assert list(model.learn(history).backtests["grade"].model.weights_) == [pinned]
    storage.save(model, tmp_path / "model")
    assert rmse(forecast(storage.load(tmp_path / "model"), history, coming), coming) < 0.95 * coming.merit.std()


def test_one_term_of_grades_is_enough_to_follow_a_transcript():
    history, coming = simulated(cohorts=1, students=300)
    model = Forecaster()
    assert model.learn(history).backtests["grade"].held_out_by == "courses"
    forecasts = forecast(model, history, coming)
    assert np.corrcoef(forecasts.merit, coming.merit)[0, 1] > 0.5
    assert coming.merit.between(forecasts.lower, forecasts.upper).mean() > 0.7


def test_where_hardly_anyone_fails_the_risk_comes_from_the_grade():
    history, coming = simulated(cohorts=3, students=80, level=0.85)
    model = Forecaster()
    assert "fails" not in model.learn(history).backtests
    forecasts = forecast(model, history, coming)
    assert forecasts.fail_probability.mean() < 0.02
    assert forecasts.fail_probability.corr(forecasts.merit, method="spearman") < -0.8


@pytest.mark.parametrize("cohorts", [1, 3])
def test_where_every_grade_is_the_same_nothing_is_predictable(cohorts):
    history, coming = simulated(cohorts=cohorts, students=80, level=9)
    model = Forecaster()
    model.learn(history)
    forecasts = forecast(model, history, coming)
    assert forecasts[["merit", "lower", "upper"]].to_numpy() == pytest.approx(1, abs=0.01)
    assert forecasts.relative_rmse.isna().all()


def test_too_few_grades_are_refused_with_the_count():
    with pytest.raises(TooFewOutcomesError, match="200 are needed"):
        Forecaster().learn(simulated(cohorts=1, students=20)[0])


def test_an_interim_grade_sharpens_only_the_rows_that_have_one():
    def with_interims(rows):
        interim = (rows.merit + 0.04 * np.random.default_rng(1).normal(size=len(rows))).where(rows.student % 4 > 0)
        return rows.assign(interim_merit=interim, interim_failed=(interim < 0.5).astype(float).where(interim.notna()))

    history, coming = simulated()
    model = Forecaster()
    model.learn(replace(history, rows=with_interims(history.rows)))
    before, after = forecast(model, history, coming), forecast(model, history, with_interims(coming))
    has_one = coming.student % 4 > 0
    assert after.uses_interim.equals(has_one)
    assert after[~has_one].equals(before[~has_one])
    assert rmse(after[has_one], coming[has_one]) < 0.55 * rmse(before[has_one], coming[has_one])
    assert (after.upper - after.lower)[has_one].mean() < 0.6 * (before.upper - before.lower)[has_one].mean()
