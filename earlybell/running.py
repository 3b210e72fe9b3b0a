"""A whole run in this process, with its progress on the terminal."""

import shutil
import tempfile
import time
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from rich.console import Console

from earlybell.lock import locked
from earlybell.project import Project
from earlybell.publish import publish_report
from earlybell.refusal import Refusal
from earlybell.settings import load_settings
from earlybell.steps import STEPS, Job
from earlybell.summary import summary


def run_project(folder: Path, as_of: date | None = None, accept: Sequence[str] = (), out: Path | None = None) -> None:
    project = Project.at(folder)
    load_settings(project.settings_file)  # before the lock makes a state folder in what may be the wrong place
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    if out is None:
        job, results = _take_steps(project, as_of, accept, console), project
    else:
        job, results = _take_steps_aside(project, as_of, accept, console, Project.at(out)), Project.at(out)
    console.print("", *summary(results, job.run.deliveries), sep="\n")


def _take_steps(project: Project, as_of: date | None, accept: Sequence[str], console: Console) -> Job:
    with locked(project):
        job = Job.start(project, as_of, accept)
        for number, step in enumerate(STEPS, 1):
            label, started = f"[{number}/{len(STEPS)}] {step.title}", time.perf_counter()
            with console.status(label):
                was_needed = step.take(job)
            console.print(f"{label:<42}", f"{time.perf_counter() - started:5.1f} s" if was_needed else "up to date")
    return job


def _take_steps_aside(
    project: Project, as_of: date | None, accept: Sequence[str], console: Console, out: Project
) -> Job:
    """Run on a copy of the record, and keep only what is published."""
    if out.settings_file.exists() or out.root.is_file():
        raise Refusal(f"--out {out.root} is a project or a file. Name another folder, so that nothing is overwritten.")
    out.root.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.root, prefix=".") as scratch:
        aside = Project(project.source, Path(scratch))
        if project.record.exists():
            with locked(project):
                shutil.copytree(project.record, aside.record)
        job = _take_steps(aside, as_of, accept, console)
        aside.warehouse.replace(out.warehouse)
    if project.simulated_mark.exists():
        shutil.copy(project.simulated_mark, out.simulated_mark)
    publish_report(out, job.settings)
    return job
