"""Kills runs at random moments, and compares what each leaves, and the run after it, with an undisturbed run.

    python -m benchmarks.kills --kills 100

A small simulated university has published one term, and the next is in its inbox, so a run loads, trains, predicts
and publishes. SIGKILL goes to the run's own process alone. To save time, runs are forked from this process and their
workers from one fork server, which have the libraries loaded.
"""

import argparse
import multiprocessing.forkserver
import os
import random
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

import duckdb

from earlybell.project import Project
from earlybell.publishing import warehouse
from earlybell.publishing.postgres import VARIABLE
from earlybell.running.failures import steps_under_way
from earlybell.running.terminal import run_project
from earlybell.simulator import simulate

SETTINGS = """
[term_risk]
model = "logistic"
[forecasts]
model = "rule"
imputer = "mean"
[segments]
count = 2
regression = "linear"
fuzziness = 1.5
[machine]
threads = 2
"""
LEFTOVERS = (".*draft*", "*.tmp", "arriving")


def start(project: Project) -> int:
    if pid := os.fork():
        return pid
    try:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        run_project(project.root)
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def exit_code(pid: int) -> int:
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def tables(connection: duckdb.DuckDBPyConnection, sources: dict[str, str]) -> dict[str, list[object]]:
    """Run numbers are left out, since a killed run uses one up."""
    query = "select columns(lambda name: name != 'run_id') from {} order by all"
    return {name: connection.sql(query.format(rows)).fetchall() for name, rows in sources.items() if name != "runs"}


def published(project: Project) -> tuple[object, object]:
    """The tables of the warehouse, and those of the Parquet copy."""
    with warehouse.reading(project.warehouse) as connection:
        files = {path.stem: f"'{path}'" for path in project.parquet.glob("*.parquet")}
        return tables(connection, {name: name for name in warehouse.described(connection)}), tables(connection, files)


def make(folder: Path, students: int) -> Project:
    university = simulate(students, seed=5, years=3, programs=1, activity_terms=0)
    project = Project.at(folder)
    university.write(folder, through_term="2025FA")
    settings = project.settings_file.read_text(encoding="utf-8") + SETTINGS
    project.settings_file.write_text(settings, encoding="utf-8")
    run_project(folder)
    university.write(folder, through_term="2026SP")
    project.settings_file.write_text(settings, encoding="utf-8")
    # The fork server is this process's child. A forked run cannot wait on it, and would start one of its own.
    multiprocessing.forkserver._forkserver.ensure_running = lambda: None
    multiprocessing.forkserver.ensure_running = lambda: None
    return project


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--in-a-row", type=int, default=1, help="kills before a run is left to finish")
    parser.add_argument("--students", type=int, default=130)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    os.environ.pop(VARIABLE, None)
    chance, counts, steps = random.Random(options.seed), Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        project, saved = make(Path(scratch, "campus"), options.students), Path(scratch, "saved")
        shutil.copytree(project.root, saved, symlinks=True)
        old, started = published(project), time.perf_counter()
        assert exit_code(start(project)) == 0
        seconds, new = time.perf_counter() - started, published(project)
        assert old[0] != new[0]
        while counts["kills"] < options.kills:
            shutil.rmtree(project.root)
            shutil.copytree(saved, project.root, symlinks=True)
            left = seconds
            for _ in range(min(options.in_a_row, options.kills - counts["kills"])):
                pid, wait = start(project), chance.uniform(0, left)
                time.sleep(wait)
                step = "+".join(steps_under_way(project)) or "between steps"
                os.kill(pid, signal.SIGKILL)
                if (code := exit_code(pid)) != -signal.SIGKILL:
                    counts["ended before the kill" if code == 0 else "failed"] += 1
                    break
                left = min(seconds, left - wait + seconds / 5)
                is_whole = all(found in pair for found, *pair in zip(published(project), old, new, strict=True))
                counts.update({"kills": 1, "left whole": is_whole, "failed": not is_whole})
                steps[step] += 1
            is_same = exit_code(start(project)) == 0 and published(project) == new
            is_same &= not any(path for pattern in LEFTOVERS for path in project.root.rglob(pattern))
            counts.update({"next runs": 1, "same tables": is_same, "failed": not is_same})
            print(step, dict(counts), flush=True)
    print(f"An undisturbed run took {seconds:.1f} s. Kills by step: {dict(steps)}")
    sys.exit(bool(counts["failed"]))


if __name__ == "__main__":
    main()
