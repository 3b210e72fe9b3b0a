"""Runs four simulated campuses on two Celery workers, kills one worker, and compares with the command line.

Everything is started as docker-compose.yml says, but from Debian's PostgreSQL and Redis and without containers.
"""

import argparse
import shutil
import sys
import tempfile
import time
from pathlib import Path

import httpx
import psutil
from stack import HOST, Stack, wait_until

from earlybell.publishing.warehouse import reading
from earlybell.running.terminal import run_project
from earlybell.simulator import simulate

CAMPUSES = ("east", "north", "south", "west")
SERVICES = ("api-server", "dag-processor", "scheduler", "worker.1", "worker.2", "triggerer")
# The calendar must not add a run of its own.
SETTINGS = {"EARLYBELL_TERM_SCHEDULE": "none", "EARLYBELL_WEEKLY_SCHEDULE": "none", "EARLYBELL_QUIET_SECONDS": "5"}
RUNS = "api/v2/dags/earlybell_term/dagRuns"


def prove(folder, students):
    for seed, campus in enumerate(CAMPUSES):
        simulate(students, seed).write(folder / "campuses" / campus)
    shutil.copytree(folder / "campuses", folder / "by-hand")
    stack = Stack(folder, folder / "campuses", **SETTINGS)
    try:
        state, tasks = run_with_a_kill(stack)
    finally:
        stack.stop()
    retried = [f"{task['task_id']} of {task['rendered_map_index']}" for task in tasks if task["try_number"] > 1]
    print(f"The run ended in {state}, with {len(tasks)} tasks. Tried again: {', '.join(retried) or 'none'}.")
    verdicts = [state == "success", bool(retried)]
    for campus in CAMPUSES:
        run_project(folder / "by-hand" / campus)
        found, expected = (tables(folder / side / campus) for side in ("campuses", "by-hand"))
        different = sorted(name for name in found | expected if found.get(name) != expected.get(name))
        rows = sum(map(len, expected.values()))
        print(f"{campus}: {len(expected)} tables, {rows:,} rows. Different: {', '.join(different) or 'none'}.")
        verdicts += [not different, bool(expected["term_risk"])]
    return all(verdicts)


def run_with_a_kill(stack):
    stack.start_servers()
    if stack.start("migrate").wait():
        sys.exit(f"The migration failed. See {stack.folder}/migrate.log")
    for name in SERVICES:
        stack.start(name)
        stack.wait_healthy(name)
    print("Every health check passes. The files in the inboxes start the DAG.", flush=True)
    with httpx.Client(base_url=f"http://{HOST}:{stack.ports['api-server']}", trust_env=False, timeout=120) as api:
        login = {"username": "admin", "password": stack.variables["AIRFLOW_ADMIN_PASSWORD"]}
        api.headers["Authorization"] = f"Bearer {api.post('auth/token', json=login).json()['access_token']}"
        run = f"{RUNS}/{wait_until(lambda: api.get(RUNS).json().get('dag_runs'), 'a run')[0]['dag_run_id']}"
        worker = wait_until(lambda: next(writing_workers(stack), None), "a worker to build features", 1800)
        stack.kill(worker)
        print(f"Killed {worker} with SIGKILL, while it had a working database open to write.", flush=True)
        wait_until(lambda: api.get(run).json()["end_date"], "the run's end", 3600)
        return api.get(run).json()["state"], api.get(f"{run}/taskInstances?limit=100").json()["task_instances"]


def writing_workers(stack):
    for name in ("worker.1", "worker.2"):
        for process in stack.family(name):
            try:
                if "features" in process.cmdline() and any(f.path.endswith(".wal") for f in process.open_files()):
                    yield name
            except psutil.NoSuchProcess:
                continue


def tables(project):
    with reading(project / "warehouse.duckdb") as connection:
        names = [name for (name,) in connection.execute("show tables").fetchall() if name != "runs"]
        return {name: connection.execute(f"from {name} order by all").fetchall() for name in names}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300, help="in each campus; with far fewer, no model is trained")
    options, started = parser.parse_args(), time.monotonic()
    scratch = Path(tempfile.mkdtemp(prefix="earlybell-celery-"))
    if not prove(scratch, options.students):
        sys.exit(f"Not proved. The logs and projects are in {scratch}.")
    shutil.rmtree(scratch)
    print(f"Proved, in {time.monotonic() - started:.0f} s.")
