"""`earlybell rollback`."""

from pathlib import Path
from typing import Annotated

import typer


def rollback(
    project: Annotated[Path, typer.Argument(help="The project's folder.")],
    undo: Annotated[bool, typer.Option("--undo", help="Lift a rollback, and run again.")] = False,
) -> None:
    """Publish the previous warehouse again, with its report, Parquet and PostgreSQL copies."""
    from earlybell.lock import locked
    from earlybell.project import Project
    from earlybell.publishing import postgres
    from earlybell.publishing.rollbacks import roll_back, undo_rollback
    from earlybell.record.runs import HELD, published_runs
    from earlybell.running.terminal import run_project
    from earlybell.settings import load_settings

    folder = Project.at(project)
    settings = load_settings(folder.settings_file)
    if undo:
        with locked(folder):
            undo_rollback(folder)
        run_project(project)
        return
    with locked(folder):
        withdrawn = ", ".join(str(run.run_id) for run in roll_back(folder, settings))
        print(
            f"Rolled back run {withdrawn}." if withdrawn else "Already rolled back: only one earlier warehouse is kept."
        )
        for run in published_runs(folder)[-1:]:
            print(f"The warehouse has the tables of run {run.run_id}, as of {run.as_of}.")
        print(
            HELD, "If a delivery was wrong, correct it or use `earlybell unload` before the next one comes.", sep="\n"
        )
        postgres.update(folder, settings, is_required=True)
