"""`earlybell airflow` with its real scheduler. One story is played once, and each test reads a part of it."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import httpx
import psutil
import pytest

from earlybell.record.runs import runs

ROOT = Path(__file__).parents[2]
HEADER = "student_id,term,course_id,grade\n"
STUDENT, COURSE, ODD_GRADE = "STUDENT4471", "COURSE9035", "GRADE7702"
NOTIFIER = """
from pathlib import Path
def notify(context):
    with Path(__file__).with_name("notices.txt").open("a") as notices:
        print(context["exception"], file=notices)
"""


class Airflow:
    def __init__(self, folder, *projects):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.home, self.notices = folder / "home", folder / "notices.txt"
        (folder / "registrar.py").write_text(NOTIFIER)
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(map(str, [ROOT, ROOT / "ml", folder])),
            "EARLYBELL_QUIET_SECONDS": "4",
            "EARLYBELL_NOTIFIER": "registrar:notify",
            # No run may come of the day on which the tests happen to run.
            "EARLYBELL_TERM_SCHEDULE": "none",
            "EARLYBELL_WEEKLY_SCHEDULE": f"0 0 1 {(time.gmtime().tm_mon + 5) % 12 + 1} *",
            "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": f"sqlite:///{folder}/foreign.db",
        }
        self.command = [sys.executable, "-m", "earlybell", "airflow", *projects, f"--port={port}", "--home", self.home]
        self.process = subprocess.Popen(self.command, env=environment, stdout=subprocess.PIPE, text=True)
        self.api = httpx.Client(base_url=f"http://127.0.0.1:{port}/api/v2", trust_env=False, timeout=120)

    def log_in(self):
        assert any("is ready" in line for line in self.process.stdout)
        self.password = json.loads((self.home / "passwords.json").read_text())["admin"]
        login = {"username": "admin", "password": self.password}
        token = self.api.post(self.api.base_url.join("/auth/token"), json=login).json()["access_token"]
        self.api.headers["Authorization"] = f"Bearer {token}"

    def runs(self, dag):
        return self.api.get(f"dags/{dag}/dagRuns?order_by=id").raise_for_status().json()["dag_runs"]

    def tasks(self, dag, run):
        path = f"dags/{dag}/dagRuns/{self.runs(dag)[run]['dag_run_id']}/taskInstances"
        found = self.api.get(path).raise_for_status().json()["task_instances"]
        return {(task["rendered_map_index"], task["task_id"]): task for task in found}

    def states(self, dag):
        return [run["state"] for run in self.runs(dag)]

    def wait_until(self, condition):
        deadline = time.monotonic() + 900
        while not condition():
            assert time.monotonic() < deadline and self.process.poll() is None
            time.sleep(3)


def grow(path, is_whole):
    """Always stop in the middle of a row, where a reader would find a wrong grade."""
    with path.open("w", buffering=1) as export:
        export.write(HEADER)
        for number in range(100_000):
            export.write(f"{STUDENT}{number % 3},2023FA,{COURSE}{number},B")
            export.flush()
            was_last = is_whole.wait(0.5)
            export.write("+\n")
            if was_last:
                break


@pytest.fixture(scope="module")
def story(new_campus, tmp_path_factory):
    north = new_campus("north").deliver({"grades/fall.csv": HEADER})
    south = new_campus("south").deliver({"grades/fall.csv": f"{HEADER}{STUDENT},2023FA,{COURSE},{ODD_GRADE}\n"})
    is_whole = threading.Event()
    threading.Thread(target=grow, args=(north.project.inbox / "grades/fall.csv", is_whole), daemon=True).start()
    airflow = Airflow(tmp_path_factory.mktemp("airflow"), north.folder, south.folder)
    seen = SimpleNamespace(north=north, south=south, airflow=airflow)
    try:
        airflow.log_in()
        # South's file came while Airflow was down. North's is still coming, and a run by hand must wait for it.
        airflow.wait_until(lambda: airflow.states("earlybell_term")[:1] == ["failed"])
        seen.first, seen.first_note = airflow.tasks("earlybell_term", 0), airflow.runs("earlybell_term")[0]["note"]
        airflow.api.post("dags/earlybell_weekly/dagRuns", json={"logical_date": None}).raise_for_status()
        airflow.wait_until(
            lambda: "up_for_reschedule" in [t["state"] for t in airflow.tasks("earlybell_weekly", 0).values()]
        )
        is_whole.set()
        # Now both DAGs want north.
        airflow.wait_until(lambda: airflow.states("earlybell_weekly") == ["failed"])
        airflow.wait_until(lambda: airflow.states("earlybell_term")[-1] in ("failed", "success"))
        seen.by_hand, seen.term_states = airflow.tasks("earlybell_weekly", 0), airflow.states("earlybell_term")
        seen.events = airflow.api.get("assets/events").json()["asset_events"]
        seen.note = (south.project.cache / "failures" / "intake.txt").read_text()
        seen.second_start = subprocess.run(airflow.command, capture_output=True, text=True, cwd=ROOT)

        south.deliver({"grades/fall.csv": f"{HEADER}{STUDENT},2023FA,{COURSE},A\n"})
        launcher = psutil.Process(airflow.process.pid)
        airflow.wait_until(lambda: len(runs(south.project)) > 2)
        seen.corrected = airflow.runs("earlybell_term")[len(seen.term_states) :]
        seen.tries = [run.status for run in runs(south.project)]
        seen.family = launcher.children(recursive=True)
        own = {process.pid for process in seen.family}
        seen.listening = [c.laddr.ip for c in psutil.net_connections() if c.pid in own and c.status == "LISTEN"]
    finally:
        is_whole.set()
        airflow.process.send_signal(signal.SIGTERM)
        seen.last_words = airflow.process.communicate()[0]
        airflow.api.close()
    return seen


def test_a_file_is_read_once_whole_and_gives_the_command_lines_tables(story, campus):
    shutil.copytree(story.north.project.inbox, campus.project.inbox)
    assert story.north.tables() == campus.run().tables()
    assert story.north.rows("select distinct grade from transcript") == [("B+",)]


def test_two_dags_that_want_one_campus_leave_no_run_unfinished(story):
    assert {status for (status,) in story.north.rows("select status from runs")} == {"published"}
    assert {task["state"] for (campus, _), task in story.by_hand.items() if campus == "north"} == {"success"}


def test_a_bad_file_stops_only_its_campus_is_not_retried_and_fails_the_run(story):
    assert {campus for campus, _ in story.first} & {"north", "south"} == {"south"}
    intake = story.by_hand["south", "intake"]
    assert (intake["state"], intake["try_number"]) == ("failed", 1)
    assert story.by_hand["north", "publish"]["state"] == "success"
    assert story.by_hand[None, "verdict"]["state"] == "failed"


def test_a_refused_file_triggers_once_and_its_correction_again(story):
    assert story.term_states.count("failed") == 1
    # A campus can be announced while a run is seeing to it. The run that follows then finds nothing to do.
    assert {run["run_type"] for run in story.corrected} == {"asset_triggered"}
    assert [status == "refused" for status in story.tries] == [True, True, False]


def test_each_failed_run_sends_one_notice_that_says_what_to_fix(story):
    notice = (
        "south, intake: Refused: inbox/grades/fall.csv. A grade is not on the scale: add it in inbox/grade_scale/, "
        f"or set [grading]. `earlybell status {story.south.folder}` shows the rest."
    )
    assert story.airflow.notices.read_text().splitlines() == [notice] * 2
    assert story.first_note.strip() == notice


def test_publishing_updates_the_campuss_asset(story):
    published = {(event["uri"], event["extra"]["campus"]) for event in story.events if "campus" in event["extra"]}
    assert published == {(story.north.project.warehouse.as_uri(), "north")}


def test_airflows_logs_and_database_hold_no_student_data(story):
    kept = b"".join(path.read_bytes() for path in story.airflow.home.rglob("*") if path.is_file())
    assert ODD_GRADE in story.note
    assert b"inbox/grades/fall.csv" in kept
    assert [value for value in (STUDENT, COURSE, ODD_GRADE) if value.encode() in kept] == []


def test_it_listens_on_loopback_alone_and_keeps_its_secrets_private(story):
    home = story.airflow.home
    assert set(story.listening) == {"127.0.0.1"}
    assert [path.stat().st_mode & 0o077 for path in (home, home / "airflow.cfg", home / "passwords.json")] == [0] * 3
    assert not any(story.airflow.password in log.read_text() for log in home.rglob("*.log"))
    assert not (home.parent / "foreign.db").exists()


def test_a_second_start_is_refused_and_a_signal_stops_every_process(story):
    assert story.second_start.returncode == 2
    assert "already running" in story.second_start.stderr
    assert (story.airflow.process.returncode, story.last_words.splitlines()[-1]) == (0, "Airflow has stopped.")
    assert [p for p in story.family if p.is_running() and p.status() != psutil.STATUS_ZOMBIE] == []
