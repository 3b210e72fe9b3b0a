"""A step as a task takes it: what it waits for, and what it lets out."""

import errno
import os
import signal
import threading
import time
from dataclasses import replace
from datetime import date

import psutil
import pytest

from earlybell.lock import locked
from earlybell.running.failures import note_of
from earlybell.running.job import Job
from earlybell.steps import STEPS
from earlybell.unattended import stepping
from earlybell.unattended.apart import take_apart
from earlybell.unattended.arrivals import Snapshot, due
from earlybell.unattended.campuses import campuses_in
from earlybell.unattended.stepping import take
from earlybell.unattended.ticket import Ticket

INTAKE, FEATURES = STEPS[:2]
HEADER, ROW = "student_id,term,course_id,grade\n", "S4471,2023FA,C9035,A\n"
TERM, WEEKLY = ("earlybell_term", "1"), ("earlybell_weekly", "1")


@pytest.fixture(autouse=True)
def without_waiting(monkeypatch):
    monkeypatch.setenv("EARLYBELL_QUIET_SECONDS", "0")
    monkeypatch.setattr(stepping, "WAIT_SECONDS", 0)


@pytest.fixture
def delivered(campus):
    return campus.deliver({"grades/fall.csv": HEADER + ROW})


def ticket(campus, holder=TERM, **options):
    return Ticket(campus="north", folder=campus.folder, holder=holder, **options)


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        ("grades/new.csv", ROW * 2, "A column is missing"),
        ("grades/new.csv", HEADER + ROW.replace("2023FA", "T7702"), "lacks a term"),
        ("grades/new.csv", HEADER + ROW.replace("C9035", ""), "Too many rows are broken"),
        ("grades/new.csv", HEADER + ROW.replace("S4471", "4.471E+11"), "A spreadsheet has damaged ids"),
        ("grades/new.csv", "", "A file is empty"),
        ("grades/new.csv", "<html>S4471</html>", "not a whole table"),
        ("statuses/new.csv", "student_id,from_date,status\nS4471,2024-01-01,T7702\n", "translate them"),
        ("grade/new.csv", HEADER + ROW, "wrong folder"),
    ],
)
def test_a_refusal_names_the_file_and_the_fix_but_no_value(delivered, file, text, said):
    outcome = take(INTAKE, ticket(delivered.deliver({file: text})))
    assert outcome.kind == "refused"
    assert outcome.message.startswith(f"Refused: inbox/{file}.")
    assert said in outcome.message
    words = outcome.model_dump_json().replace(str(delivered.folder), "")
    assert [value for value in ("471", "9035", "7702") if value in words] == []
    assert file in note_of(delivered.project, "intake").read_text()


def test_a_bad_setting_is_named_without_its_value(delivered):
    outcome = take(INTAKE, ticket(delivered.settings('[grading]\nrepeats = "S4471"\nS9035 = 1')))
    places = "earlybell.toml, line 2 (grading.repeats), earlybell.toml, line 3 (grading)"
    assert outcome.message == f"Refused: {places}. `earlybell status {delivered.folder}` shows the rest."
    assert delivered.project.state.stat().st_mode & 0o077 == 0


def test_a_folder_that_is_no_project_is_refused_and_left_empty(tmp_path):
    outcome = take(INTAKE, Ticket(campus="north", folder=tmp_path, holder=TERM))
    assert (outcome.kind, list(tmp_path.iterdir())) == ("refused", [])
    assert "has no earlybell.toml" in outcome.message


def test_a_project_of_a_later_release_is_refused_alone_and_untouched(delivered):
    delivered.project.record.mkdir(parents=True)
    delivered.project.format_file.write_text('{"format": 999}')
    before = sorted(delivered.folder.rglob("*"))
    assert list(campuses_in(str(delivered.folder.parent))) == ["campus"]
    assert "upgrade Earlybell" in take(INTAKE, ticket(delivered)).message
    assert sorted(delivered.folder.rglob("*")) == before


@pytest.mark.parametrize(("number", "said"), [(errno.EIO, os.strerror(errno.EIO)), (errno.ENOSPC, "disk is full")])
def test_an_unexpected_error_is_for_another_try_and_keeps_its_words_in_the_project(delivered, number, said):
    def fail(job):
        raise OSError(number, f"S4471: {os.strerror(number)}")

    begun = take(INTAKE, ticket(delivered)).ticket
    outcome = take(replace(FEATURES, work=fail), begun)
    assert outcome.kind == "failed"
    assert said in outcome.message
    assert "S4471" not in outcome.message
    assert os.strerror(number) in note_of(delivered.project, "features").read_text()


def test_a_killed_step_is_for_another_try(delivered):
    def kill():
        while not (found := [p for p in psutil.Process().children() if "intake" in p.cmdline()]):
            time.sleep(0.01)
        found[0].kill()

    threading.Thread(target=kill, daemon=True).start()
    outcome = take_apart(INTAKE, ticket(delivered))
    assert outcome.kind == "failed"
    assert f"killed by signal {signal.SIGKILL:d}" in outcome.message


def test_a_second_dag_waits_between_the_firsts_tasks_until_that_run_has_ended(delivered):
    with locked(delivered.project):
        assert take(INTAKE, ticket(delivered)).kind == "busy"
    assert take(INTAKE, ticket(delivered)).kind == "done"
    assert take(INTAKE, ticket(delivered, WEEKLY)).kind == "busy"
    assert take(INTAKE, ticket(delivered, WEEKLY, ended_holder=TERM)).kind == "done"


@pytest.mark.parametrize(("as_of", "kind"), [(None, "superseded"), (date(2024, 1, 5), "refused")])
def test_a_run_by_hand_takes_over_but_a_date_is_never_lost_in_silence(delivered, as_of, kind):
    begun = take(INTAKE, ticket(delivered, as_of=as_of)).ticket
    Job.start(delivered.project)
    assert take(FEATURES, begun).kind == kind


def test_settings_that_change_between_tasks_stop_the_run_and_call_for_another(delivered):
    begun = take(INTAKE, ticket(delivered)).ticket
    delivered.settings('[grading]\nrepeats = "first"')
    assert take(FEATURES, begun).kind == "refused"
    assert due(delivered.project, Snapshot.of(delivered.project)) == "term"


def test_a_file_that_begins_to_arrive_as_intake_starts_is_waited_for(delivered):
    inbox = Snapshot.of(delivered.project)
    delivered.deliver({"grades/late.csv": HEADER + ROW})
    with pytest.raises(stepping.Busy):
        stepping._begin(INTAKE, ticket(delivered), inbox)


def test_a_run_refused_for_its_own_options_leaves_the_files_to_the_trigger(delivered):
    assert "`accept` names no single file" in take(INTAKE, ticket(delivered, accept=["typo.csv"])).message
    assert due(delivered.project, Snapshot.of(delivered.project)) == "term"


@pytest.mark.thorough
def test_a_past_day_is_published_aside(delivered, tmp_path):
    given = ticket(delivered, as_of=date(2024, 1, 5), out=tmp_path / "past")
    for step in STEPS:
        given = take(step, given).ticket
    assert delivered.rows("select as_of from runs", tmp_path / "past" / "warehouse.duckdb") == [(date(2024, 1, 5),)]
    assert not given.workplace.state.exists()
    assert not delivered.project.warehouse.exists()
    assert due(delivered.project, Snapshot.of(delivered.project)) == "term"
