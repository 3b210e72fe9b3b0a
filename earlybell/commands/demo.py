"""`earlybell demo`."""

from pathlib import Path
from typing import Annotated

import typer

from earlybell.project import Project
from earlybell.refusal import Refusal


def demo(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="A new folder for the project.")] = Path("demo"),
    students: Annotated[int, typer.Option(min=50, max=1_000_000, help="How many students, over all years.")] = 2000,
    seed: Annotated[int, typer.Option(min=0, help="Another seed gives another university.")] = 0,
) -> None:
    """Simulate a university, and run Earlybell on its exports."""
    from earlybell.running.terminal import run_project
    from earlybell.simulator import simulate

    # Simulated rows must never land among real ones, so only this same demo may be there already.
    mark, described = Project.at(folder).simulated_mark, f"students = {students}, seed = {seed}\n"
    if not mark.is_file() or mark.read_text(encoding="utf-8") != described:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise Refusal(f"{folder} already holds something else. Name a new folder: earlybell demo DIR")
        print(f"Simulating a university of {students:,} students in {folder}")
        simulate(students, seed).write(folder)
        mark.write_text(described, encoding="utf-8")
    run_project(folder)
