"""`earlybell status`."""

from pathlib import Path
from typing import Annotated

import typer


def status(
    project: Annotated[Path, typer.Argument(help="The project's folder.")] = Path(),
    verify: Annotated[bool, typer.Option("--verify", help="Also read every file of the record for damage.")] = False,
) -> None:
    """Show the last runs, what is waiting, and why the last failure happened."""
    from earlybell.project import Project
    from earlybell.running.status import state_of

    folder = Project.existing(project)
    for line in state_of(folder):
        print(line)
    if verify and folder.state.exists():
        from earlybell.lock import locked
        from earlybell.record import checksums

        with locked(folder):
            print(f"\nAll {checksums.verify(folder, thorough=True):,} files of the record are whole.")
