"""Weekly dropout with trained models, on a simulated university whose sixth week is a holiday."""

import shutil
from datetime import date, timedelta

import pytest

from earlybell.learning.context import TaskContext
from earlybell.learning.models import stored_models
from earlybell.project import Project
from earlybell.running.job import Job
from earlybell.settings import Settings
from earlybell.simulator import simulate
from earlybell.steps import STEPS, TASKS
from earlybell.tasks import dropout

TERM = "2026FA"
KINDS = ["calendar", "students", "grades", "registrations", "interim_grades", "activity", "assessments", "submissions"]
OPEN = "from warnings where kind in ('does_not_pass', 'goes_silent') and status != 'resolved'"


def run_without_other_tasks(campus, as_of=None):
    job = Job.start(campus.project, as_of)
    for step in STEPS:
        if step.name not in TASKS.keys() - {"dropout"}:
            step.take(job)
    return campus


@pytest.fixture(scope="module")
def weeks(new_campus):
    """The campus after weeks 5 and 6. One course is new, one has left the platform, and an event type is renamed."""
    university = simulate(200, years=1, programs=2, activity_terms=2)
    exports = university.exports
    new, offline = exports["registrations"].query("term == @TERM")["course_id"].value_counts().index[:2]
    for kind, rows in exports.items():
        if {"term", "course_id"} <= {*rows}:
            running = rows["term"] == TERM
            rows.loc[running & (rows["course_id"] == new), "course_id"] = "NEW"
            rows.loc[running & (rows["course_id"] == offline), "course_id"] = "OFFLINE"
            exports[kind] = rows[rows["course_id"] != "OFFLINE"] if kind in ("activity", "submissions") else rows
    activity = exports["activity"]
    activity.loc[(activity["term"] == TERM) & (activity["event"] == "page"), "event"] = "page viewed"
    campus = new_campus()
    university.write(campus.folder, KINDS)
    run_without_other_tasks(campus, university.as_of - timedelta(21))
    week_five = {
        "risks": campus.rows("from dropout_risk order by all"),
        "warned": campus.rows(f"select count(*) {OPEN}")[0][0],
        "models": sorted((campus.project.record / "models" / "dropout").iterdir()),
    }
    return run_without_other_tasks(campus, university.as_of - timedelta(14)), week_five


def test_every_running_registration_is_scored_and_no_other(weeks):
    campus, _ = weeks
    running = campus.work(
        f"select student_id, course_id from int_registrations where term = '{TERM}' and withdrawn_on is null "
        "and outcome is null order by all",
    )
    scored = "select student_id, course_id from dropout_risk where week = 6 and target = 'does_not_pass' order by all"
    assert campus.rows(scored) == running
    assert {"NEW", "OFFLINE"} <= {course for _, course in running}


def test_a_later_week_trains_nothing_and_leaves_earlier_predictions_as_they_were(weeks):
    campus, week_five = weeks
    assert len(week_five["models"]) == 4
    assert sorted((campus.project.record / "models" / "dropout").iterdir()) == week_five["models"]
    assert campus.rows("from dropout_risk where week = 5 order by all") == week_five["risks"]


def test_the_models_beat_the_rule_and_come_true_about_as_often_as_they_say(weeks):
    figures = weeks[0].rows("""
        select target, max(auc) filter (candidate = 'blend') - max(auc) filter (candidate = 'rule'),
            max(calibration_error) filter (candidate = 'blend'), count(*)
        from backtests where task = 'dropout' and term is null and part = 'all' group by all""")
    assert len(figures) == 2
    assert all(gain > 0.05 and error < 0.03 and candidates == 5 for _, gain, error, candidates in figures)


def test_a_holiday_raises_neither_risks_nor_a_wave_of_warnings(weeks):
    campus, week_five = weeks
    means = "select avg(probability) filter (week = 5), avg(probability) filter (week = 6) from dropout_risk"
    assert all(holiday < 1.25 * before for before, holiday in campus.rows(f"{means} group by target"))
    assert 0 < campus.rows(f"select count(*) {OPEN}")[0][0] <= 1.3 * week_five["warned"]
    assert campus.rows(f"select count(*) {OPEN} and reasons is null") == [(0,)]


def test_a_course_off_the_platform_raises_nothing_and_a_new_one_is_told_apart(weeks):
    campus, _ = weeks
    assert campus.rows(f"select count(*) {OPEN} and course_id = 'OFFLINE'") == [(0,)]
    [(offline, everywhere, spread)] = campus.rows("""
        select avg(probability) filter (course_id = 'OFFLINE'), avg(probability),
            max(probability) filter (course_id = 'NEW') / min(probability) filter (course_id = 'NEW')
        from dropout_risk where target = 'does_not_pass'""")
    assert offline < 1.5 * everywhere
    assert spread > 5


@pytest.mark.parametrize(("pinned", "part"), [("lstnet", "all"), ("trees", "a sample")])
def test_in_a_long_history_lstnet_meets_only_a_sample_unless_it_is_pinned(weeks, monkeypatch, tmp_path, pinned, part):
    monkeypatch.setattr(dropout, "AUDITION_REGISTRATIONS", 300)
    monkeypatch.setattr(dropout, "TARGETS", ["goes_silent"])
    settings = Settings(dropout={"model": pinned, "lstnet": {"max_days": 50_000}})
    # A record of its own keeps this run from the other tests.
    project = Project.at(shutil.copytree(weeks[0].folder, tmp_path / "pinned"))
    with TaskContext.open("dropout", project, settings, 3, date(2026, 10, 4)) as context:
        dropout.run(context)
        risks = context.saved("dropout_risk").filter("run_id = 3").df()
    cards = [model.card for model in stored_models(project.record / "models" / "dropout", context.as_of)]
    [card] = [card for card in cards if card.model_id in {*risks["model_id"]}]
    assert card.chosen == f"{pinned} 100%"
    assert {row["part"] for row in card.figures if row["candidate"] == "lstnet"} & {"all", "a sample"} == {part}
    assert risks["probability"].nunique() > 100


def test_the_last_bits_of_a_sum_never_reach_a_model(weeks):
    noisy = "select (0.1::double + 0.2 - 0.3)::float as single, 0.1::double + 0.2 - 0.3 as double, 0.25::float as exact"
    with TaskContext.open("dropout", weeks[0].project, Settings(), 3, date(2026, 10, 4)) as context:
        assert min(context.sql(noisy).fetchall()[0]) > 0
        assert context.frame(noisy).iloc[0].tolist() == [0, 0, 0.25]
