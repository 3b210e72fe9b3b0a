"""earlybell check"""

from pathlib import Path
from typing import Annotated

import typer


def check(
    project: Annotated[Path, typer.Argument(help="The project folder.")],
    accept: Annotated[list[str] | None, typer.Option(metavar="FILE", help="As for run.")] = None,
) -> None:
    """Report every problem in the settings and the inbox's new files. Stores nothing."""
    from earlybell.project import Project
    from earlybell.settings import load_settings

    folder = Project.at(project)
    settings = load_settings(folder.settings_file)

    from earlybell.intake.preview import preview
    from earlybell.record.checksums import naming_damage

    with naming_damage(folder):
        lines = preview(folder, settings, accept or ())
    print(*lines, "Nothing stands in the way of a run." if lines else "Nothing new in the inbox.", sep="\n")
