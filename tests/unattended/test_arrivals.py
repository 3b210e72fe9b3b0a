"""Which projects a DAG serves, and when an inbox calls for it."""

import os
import socket
import sys

import pytest

from earlybell.local_airflow import serve
from earlybell.refusal import Refusal
from earlybell.unattended.arrivals import Snapshot, due, note_published, note_try
from earlybell.unattended.campuses import campuses_in


@pytest.fixture
def tried(campus, monkeypatch):
    monkeypatch.setenv("EARLYBELL_QUIET_SECONDS", "0")
    campus.deliver({"grades/fall.csv": "first"})
    note_try(campus.project, Snapshot.of(campus.project))
    return campus


def called_for(campus):
    return due(campus.project, Snapshot.of(campus.project))


@pytest.mark.parametrize(
    ("files", "cadence"),
    [
        ([], None),
        (["grades/spring.csv.part", "grades/.hidden", "grades/~$fall.xlsx"], None),
        (["grades/fall.csv"], "term"),
        (["activity/week.csv", "follow_ups/calls.csv"], "weekly"),
        (["activity/week.csv", "grades/spring.csv"], "term"),
        (["misplaced.csv"], "term"),
    ],
)
def test_the_kinds_that_arrived_choose_one_dag(tried, files, cadence):
    assert called_for(tried.deliver(dict.fromkeys(files, "second"))) == cadence


def test_a_copy_that_keeps_an_old_date_is_still_growing(tried, monkeypatch):
    monkeypatch.setenv("EARLYBELL_QUIET_SECONDS", "600")
    os.utime(tried.deliver({"grades/spring.csv": "half"}).project.inbox / "grades/spring.csv", (0, 0))
    assert "grades/spring.csv" in Snapshot.of(tried.project).growing()
    assert called_for(tried) is None


@pytest.mark.parametrize(
    "cure", [lambda campus: campus.settings("[grading]"), lambda c: (c.project.inbox / "grades/fall.csv").unlink()]
)
def test_new_settings_or_a_removed_file_call_for_a_run_only_after_a_failure(tried, cure):
    cure(tried)
    assert called_for(tried) == "term"
    note_published(tried.project)
    assert called_for(tried) is None


def test_campuses_are_listed_or_found_and_named_apart(tmp_path):
    for folder in ("state/north/inbox", "state/south/inbox", "state/notes", "other/north/inbox", "a:b/inbox"):
        (tmp_path / folder).mkdir(parents=True)
    assert list(campuses_in(f"{tmp_path}/state")) == ["north", "south"]
    assert list(campuses_in(f"{tmp_path}/state/north:{tmp_path}/other")) == ["other/north", "state/north"]
    assert list(campuses_in(f"{tmp_path}/a:b")) == ["a:b"]
    assert list(campuses_in(f"{tmp_path}/unmounted")) == ["unmounted"]
    assert campuses_in("") == {}


def test_the_local_airflow_refuses_what_it_cannot_use(campus, tmp_path, monkeypatch):
    home = tmp_path / "home"
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(Refusal, match=f"Port {port} cannot be used: address already in use"):
            serve([campus.folder], port, home)
        with pytest.raises(Refusal, match=r"typo/earlybell\.toml does not exist"):
            serve([campus.folder, tmp_path / "typo"], port, home)
        with pytest.raises(Refusal, match="already holds something else"):
            serve([campus.folder], port, campus.folder)
        monkeypatch.setitem(sys.modules, "airflow", None)
        with pytest.raises(Refusal, match="Airflow is not installed"):
            serve([campus.folder], port, home)
