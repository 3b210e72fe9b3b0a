"""A whole run in this process, with its progress on the terminal."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from rich.console import Console

from earlybell.intake import may_have_news
from earlybell.lock import locked
from earlybell.project import Project
from earlybell.running.job import Job
from earlybell.running.past import discard, set_aside
from earlybell.running.summary import summary
from earlybell.running.workers import take_together, warm_up
from earlybell.settings import load_settings
from earlybell.steps import STAGES, STEPS, Step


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
        if may_have_news(project, job.settings):
            warm_up(job)
        for stage in STAGES:
            needed = [step for step in stage if not step.is_current(job)]
            for step in (step for step in stage if step not in needed):
                console.print(f"{_label(step):<42}", "up to date")
            with console.status(", ".join(map(_label, needed))):
                for step, seconds in take_together(job, needed):
                    console.print(f"{_label(step):<42}", f"{seconds:5.1f} s")
    return job


def _label(step: Step) -> str:
    return f"[{[other.name for other in STEPS].index(step.name) + 1}/{len(STEPS)}] {step.title}"
