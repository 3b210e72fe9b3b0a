"""A whole run in this process, with its progress on the terminal."""

import time
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from rich.console import Console

from earlybell.lock import locked
from earlybell.past import discard, set_aside
from earlybell.project import Project
from earlybell.settings import load_settings
from earlybell.steps import STEPS, Job
from earlybell.summary import summary


def run_project(folder: Path, as_of: date | None = None, accept: Sequence[str] = (), out: Path | None = None) -> None:
    project = Project.at(folder)
    load_settings(project.settings_file)  # before the lock makes a state folder in what may be the wrong place
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    if out:
        project = set_aside(project, out)
    try:
        job = _take_steps(project, as_of, accept, console)
    finally:
        if out:
            discard(project)
    console.print("", *summary(project, job.run.deliveries), sep="\n")


def _take_steps(project: Project, as_of: date | None, accept: Sequence[str], console: Console) -> Job:
    with locked(project):
        job = Job.start(project, as_of, accept)
        for number, step in enumerate(STEPS, 1):
            label, started = f"[{number}/{len(STEPS)}] {step.title}", time.perf_counter()
            with console.status(label):
                was_needed = step.take(job)
            console.print(f"{label:<42}", f"{time.perf_counter() - started:5.1f} s" if was_needed else "up to date")
    return job
