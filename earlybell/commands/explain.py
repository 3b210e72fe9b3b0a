"""`earlybell explain`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer


def explain(
    project: Annotated[Path, typer.Argument(help="The project's folder.")],
    student: Annotated[str, typer.Argument(help="The student's id.")],
    on: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Show what stood published on this day.")
    ] = None,
) -> None:
    """Print all that is held on a student, and where each of their warnings came from."""
    from earlybell.privacy.explanation import explanation
    from earlybell.project import Project
    from earlybell.record.checksums import naming_damage

    folder = Project.at(project)
    with naming_damage(folder):
        lines = list(explanation(folder, student.strip(), on.date() if on else None))
    print(*lines, sep="\n")
