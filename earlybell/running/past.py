"""A run for an earlier day. It works on a copy of the record, and keeps only what it publishes."""

import shutil
from pathlib import Path

from earlybell.lock import locked
from earlybell.project import Project
from earlybell.refusal import Refusal


def set_aside(project: Project, out: Path, wait_seconds: float = 0) -> Project:
    """Return the project that the run is to work in. Its results go to `out`."""
    aside = Project(project.source, out.resolve())
    if Project.at(out).settings_file.exists() or out.is_file():
        raise Refusal(f"--out {aside.root} is a project or a file. Name another folder, so nothing is overwritten.")
    with locked(aside, wait_seconds=wait_seconds):
        for folder in (aside.record, aside.cache):
            shutil.rmtree(folder, ignore_errors=True)
        if project.record.exists():
            with locked(project, wait_seconds=wait_seconds):
                if project.unfinished_erasure.exists():
                    raise Refusal("An erasure was cut short. Finish it first, by `earlybell run` without --out.")
                shutil.copytree(project.record, aside.record)
    if project.simulated_mark.exists():
        shutil.copy(project.simulated_mark, Project.at(out).simulated_mark)
    return aside


def discard(aside: Project) -> None:
    assert aside.is_aside
    shutil.rmtree(aside.state, ignore_errors=True)
