"""A kill, a full disk or a failed audit leaves the last warehouse whole, and the next run makes up for it."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import pytest

from earlybell.database import connect
from earlybell.steps import STEPS, Step


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def die_before_renaming_to(words):
    sys.addaudithook(lambda event, details: event == "os.rename" and words in str(details[1]) and die())


def leftovers(campus):
    patterns = (".*draft*", "*.tmp", "arriving", "scratch/*")
    return [path for pattern in patterns for path in campus.folder.rglob(pattern)]


def test_a_kill_in_every_step(spring, forked, earlybell):
    campus, take = spring("delivered"), Step.take

    def killed_in(name):
        def doomed(work):
            def until_killed(job):
                # As it first puts a file in place, or amid dbt's work, or at the latest just before it is done.
                die_before_renaming_to(f"record{os.sep}")
                threading.Timer(0.7, die).start()
                work(job)
                die()

            return until_killed

        Step.is_current = lambda step, job, was=Step.is_current: step.name != name and was(step, job)
        Step.take = lambda step, job: take(replace(step, work=doomed(step.work)) if step.name == name else step, job)
        campus.run()

    before = campus.project.warehouse.read_bytes()
    for step in STEPS:
        assert forked(lambda step=step: killed_in(step.name)) == -signal.SIGKILL
        assert campus.project.warehouse.read_bytes() == before
    assert "was stopped" in earlybell("status", campus.folder).out
    assert (campus.run().shows(), leftovers(campus)) == ("spring", [])


def test_a_kill_at_each_turn_of_a_publish(spring, forked, earlybell):
    campus = spring("audited")
    turns = {
        f"checksums{os.sep}tables{os.sep}warning_history": "fall",
        "previous.duckdb": "fall",
        f"{os.sep}warehouse.duckdb": "fall",
        f"{os.sep}.parquet{os.sep}": "spring",
        f"{os.sep}parquet": "spring",
        "index.html": "spring",
    }
    for words, shown in turns.items():
        assert forked(lambda words=words: (die_before_renaming_to(words), campus.run())) == -signal.SIGKILL
        assert campus.shows() == shown
        assert len(list(campus.project.parquet.glob("*.parquet"))) == len(campus.rows("show tables"))
    assert (campus.run().shows(), leftovers(campus)) == ("spring", [])
    assert len(list((campus.folder / ".parquet").iterdir())) == 2
    assert "2024SP" in (campus.project.report / "index.html").read_text(encoding="utf-8")
    assert (earlybell("rollback", campus.folder).code, campus.shows()) == (0, "fall")


@pytest.fixture
def leave_room(moments):
    """A small file system of its own where one may be mounted, and otherwise a limit on the size of files."""
    folder = moments.campus.folder
    mount = ["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", folder]
    is_mounted = shutil.which("mount") and subprocess.run(mount, capture_output=True).returncode == 0

    def leave(room):
        if not is_mounted:
            return resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))
        with (folder / "ballast").open("wb") as ballast:
            return os.posix_fallocate(ballast.fileno(), 0, shutil.disk_usage(folder).free - room)

    yield leave
    if is_mounted:
        subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_full_disk(leave_room, spring, forked, earlybell):
    def stops_clearly(room):
        leave_room(room)
        result = earlybell("run", campus.folder)
        assert (result.code, "The disk is full" in result.err, "Traceback" in result.err) == (1, True, False)

    campus = spring("audited")
    before = campus.project.warehouse.read_bytes()
    # With no room at all, with too little for a warehouse, and with too little for dbt to build the marts again.
    for room in (0, 2_000_000, 200_000):
        if room == 200_000:
            (campus.project.cache / "done" / "marts").unlink()
        assert forked(lambda room=room: stops_clearly(room)) == 0
        assert campus.project.warehouse.read_bytes() == before
        (campus.folder / "ballast").unlink(missing_ok=True)
    assert (campus.run().shows(), leftovers(campus)) == ("spring", [])


def test_a_failed_audit(spring, earlybell):
    campus = spring("audited")
    with connect(campus.project.working_database) as connection:
        connection.execute("insert into student_terms from student_terms limit 1")
    (campus.project.cache / "done" / "marts").unlink()
    result = earlybell("run", campus.folder)
    assert (result.code, "The audit has_key_student_terms" in result.err, campus.shows()) == (2, True, "fall")
    assert "in step marts:\nThe audit has_key_student_terms" in earlybell("status", campus.folder).out
    with connect(campus.project.working_database) as connection:
        connection.execute("delete from student_terms where rowid = (select max(rowid) from student_terms)")
    assert campus.run().shows() == "spring"
    assert "failure" not in earlybell("status", campus.folder).out


def test_a_second_run_is_refused_while_status_sees_the_first_and_a_dead_run_leaves_no_lock(spring, earlybell):
    campus, (waiting, has_begun) = spring("audited"), os.pipe()
    if not (pid := os.fork()):
        try:
            sys.addaudithook(
                lambda event, details: (
                    event == "os.rename"
                    and Path(details[1]) == campus.project.warehouse
                    and (os.write(has_begun, b"!"), signal.pause())
                )
            )
            campus.run()
        finally:
            os._exit(1)
    try:
        os.close(has_begun)
        assert os.read(waiting, 1) == b"!"
        for command in (["run"], ["rollback"], ["erase", "--yes"]):
            result = earlybell(command[0], campus.folder, *command[1:], *["S2"] * (command[0] == "erase"))
            assert (result.code, "Another run" in result.err) == (2, True)
        assert "Running:    publish" in earlybell("status", campus.folder).out
    finally:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        os.close(waiting)
    assert "Running:    no step" in earlybell("status", campus.folder).out
    assert campus.run().shows() == "spring"
