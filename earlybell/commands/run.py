"""`earlybell run`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer


def run(
    project: Annotated[Path, typer.Argument(help="The project's folder.")],
    as_of: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Use only what was known by the end of this day.")
    ] = None,
    accept: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Load this file although it drops most of a term.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the results here, and leave the project as it is.")
    ] = None,
) -> None:
    """Load what is new in the inbox, predict, and publish the warehouse."""
    from earlybell.running.terminal import run_project

    run_project(project, as_of.date() if as_of else None, accept or (), out)
