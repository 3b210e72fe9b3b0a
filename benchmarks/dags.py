"""Both DAGs under `earlybell airflow`, started as in real use by files that arrive.

A DAG run is timed from being queued to its end, so without the wait for the inbox to come to rest. CPU and memory are
those of all of Airflow.
"""

import os
import shutil
import sqlite3
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.measuring import EARLYBELL, Cost, Watch, earlybell, free_port
from benchmarks.verdicts import at_most
from earlybell.unattended.arrivals import WEEKLY_KINDS

SETTINGS = {"EARLYBELL_QUIET_SECONDS": "8", "EARLYBELL_TERM_SCHEDULE": "none", "EARLYBELL_WEEKLY_SCHEDULE": "none"}
MOST_SECONDS_TO_START = 300


@contextmanager
def airflow(project: Path, home: Path) -> Iterator[subprocess.Popen[str]]:
    words, started = [*EARLYBELL, "airflow", project, f"--port={free_port()}", "--home", home], time.perf_counter()
    with subprocess.Popen(words, env=os.environ | SETTINGS, stdout=subprocess.PIPE, text=True) as server:
        try:
            if not any("is ready" in line for line in server.stdout):
                raise RuntimeError(f"Airflow did not start. Its logs are in {home}")
            print(f"  Airflow was ready in {time.perf_counter() - started:.0f} s")
            yield server
        finally:
            server.terminate()
            server.communicate()


def dag_run(dag: str, home: Path, server: subprocess.Popen[str], watch: Watch) -> Cost:
    """Wait for a DAG's first run to end, and show its cost after that of each task."""

    def rows(query: str) -> list[tuple[str, ...]]:
        with closing(sqlite3.connect(home / "airflow.db", timeout=60)) as database:
            return database.execute(query, [dag]).fetchall()

    def cost(*span: str) -> Cost:
        shift = time.perf_counter() - time.time()
        return watch.between(*(datetime.fromisoformat(at).replace(tzinfo=UTC).timestamp() + shift for at in span))

    deadline, runs = time.monotonic() + MOST_SECONDS_TO_START, []
    while not (runs and runs[0][-1]):
        if server.poll() is not None or (not runs and time.monotonic() > deadline):
            raise RuntimeError(f"{dag} did not run. Airflow's logs are in {home}")
        time.sleep(1)
        runs = rows("select state, queued_at, end_date from dag_run where dag_id = ? order by id")
    state, *span = runs[0]
    if state != "success":
        raise RuntimeError(f"{dag} ended as {state}. Airflow's logs are in {home}")
    tasks = "select task_id, start_date, end_date from task_instance where dag_id = ? and end_date order by end_date"
    for task, *own in rows(tasks):
        cost(*own).show(f"  {task}")
    return cost(*span).show(dag)


def run(bench: Bench) -> None:
    first = bench.first
    project, home, waiting = bench.new_project("dags"), bench.scratch("airflow"), bench.scratch("waiting")
    (project / "inbox").rename(waiting)
    with airflow(project, home) as server, Watch(server.pid).sampling() as watch:
        waiting.rename(project / "inbox")
        longer = dag_run("earlybell_term", home, server, watch).wall - first.wall
        at_most("the term DAG, seconds longer than the command line", longer, 60, 1)
        twin = shutil.copytree(project, bench.scratch("twin"), symlinks=True)
        earlybell("A copy, with nothing new", "run", twin)
        # With its withdrawals, the week would start the term DAG.
        bench.deliver("week", twin, WEEKLY_KINDS)
        week = earlybell("The copy, with a week's activity and submissions", "run", twin)
        bench.deliver("week", project, WEEKLY_KINDS)
        longer = dag_run("earlybell_weekly", home, server, watch).wall - week.wall
        at_most("the weekly DAG, seconds longer than the command line", longer, 60, 1)
