"""One small project, saved at three moments. Each test gets one back at the same path, so no step is done again."""

import os
import shutil
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from types import SimpleNamespace
from unittest.mock import patch

import duckdb
import pytest

from earlybell import cli, memos
from earlybell.durable import delete
from earlybell.publishing.postgres import VARIABLE
from earlybell.running.job import Job
from earlybell.steps import STEPS

GRADES = "student_id,term,course_id,credits,grade\n"
FALL = {
    "grades/fall.csv": GRADES + "ERASEME77,2023FA,M,3,F\nS2,2023FA,M,3,A\nS3,2023FA,M,3,F\n",
    "courses/all.csv": 'course_id,title\nM,"O\'Brien\'s ""数学"", 100% \\N"\n',
}
SPRING = {"grades/spring.csv": GRADES + "ERASEME77,2024SP,N,3,F\nS2,2024SP,N,3,F\nS3,2024SP,N,3,A\n"}


def results(campus, but=("runs", "run_id")):
    """The tables, by default without the numbers of runs, which count those that were stopped too."""
    with duckdb.connect() as connection:
        connection.execute(f"attach '{campus.project.warehouse}' as published (read_only); use published")
        names = [name for (name,) in connection.execute("show tables").fetchall() if name not in but]
        query = f"select columns(lambda name: name not in {['', *but]}) from {{}} order by all"
        return {name: connection.execute(query.format(name)).fetchall() for name in names}


def stamp_that_survives_a_copy(path, stamp=memos.stamp):
    """Without the change time, or every test would begin by examining the cache and writing the report again."""
    return (found := stamp(path)) and found[:2]


@pytest.fixture(scope="session")
def moments(new_campus, tmp_path_factory):
    campus, saved = new_campus(), tmp_path_factory.mktemp("moments")
    campus.whole = lambda: results(campus, but=())
    with patch.dict(os.environ, {VARIABLE: ""}), patch.object(memos, "stamp", stamp_that_survives_a_copy):
        campus.deliver(FALL).run().deliver(SPRING)
        fall = results(campus)
        shutil.copytree(campus.folder, saved / "delivered", symlinks=True)
        job = Job.start(campus.project)
        for step in STEPS[:-1]:
            step.take(job)
        shutil.copytree(campus.folder, saved / "audited", symlinks=True)
        STEPS[-1].take(job)
        shutil.copytree(campus.folder, saved / "published", symlinks=True)
    return SimpleNamespace(campus=campus, saved=saved, fall=fall, spring=results(campus))


@pytest.fixture
def spring(moments, monkeypatch):
    """`spring(moment)` is a project that has published fall, and whose spring is delivered, audited or published."""
    monkeypatch.delenv(VARIABLE, raising=False)
    monkeypatch.setattr(memos, "stamp", stamp_that_survives_a_copy)

    def restore(moment):
        campus = moments.campus
        for path in campus.folder.iterdir():
            delete(path)
        shutil.copytree(moments.saved / moment, campus.folder, symlinks=True, dirs_exist_ok=True)
        shows = {"fall": moments.fall, "spring": moments.spring}
        campus.shows = lambda: next((name for name, tables in shows.items() if tables == results(campus)), "neither")
        return campus

    return restore


@pytest.fixture
def earlybell():
    """The command line, in this process."""

    def command(*arguments):
        out, err = StringIO(), StringIO()
        with (
            patch.object(sys, "argv", ["earlybell", *map(str, arguments)]),
            redirect_stdout(out),
            redirect_stderr(err),
            pytest.raises(SystemExit) as ended,
        ):
            cli.main()
        return SimpleNamespace(code=ended.value.code, out=out.getvalue(), err=err.getvalue())

    return command


@pytest.fixture
def forked():
    """Call a function in a copy of this process, which has everything loaded, and return its exit code."""

    def call(function):
        if pid := os.fork():
            return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        try:
            function()
            os._exit(0)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)

    return call
