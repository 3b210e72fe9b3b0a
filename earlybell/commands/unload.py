"""earlybell unload"""

from pathlib import Path
from typing import Annotated

import typer


def unload(
    project: Annotated[Path, typer.Argument(help="The project folder.")],
    delivery: Annotated[
        str | None, typer.Argument(help="Its number, or a file's name for the latest version. Leave out to list them.")
    ] = None,
) -> None:
    """Take a wrong delivery back. It stays out, even while its file is in the inbox."""
    from earlybell.intake import deliveries, take_back
    from earlybell.lock import locked
    from earlybell.project import Project
    from earlybell.record.checksums import naming_damage, verify

    folder = Project.existing(project)
    if delivery is None:
        with naming_damage(folder):
            listed = [
                f"{d.number:>5}  {d.delivered_on}  {d.rows_loaded:>11,} rows  {d.file}" for d in deliveries(folder)
            ]
        print("\n".join(listed) or "Nothing has been delivered.")
        return
    with locked(folder):
        verify(folder)
        taken = take_back(folder, delivery)
    print(f"Unloaded delivery {taken.number}, {taken.file} of {taken.delivered_on}. The next run publishes without it.")
    print(f"To load that content again, run with --accept {taken.file}.")
