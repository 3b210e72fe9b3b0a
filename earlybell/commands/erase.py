"""`earlybell erase`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from earlybell.refusal import Refusal


def erase(
    project: Annotated[Path, typer.Argument(help="The project's folder.")],
    student: Annotated[str, typer.Argument(help="The student's id.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask for confirmation.")] = False,
) -> None:
    """Remove a student from everything that the project holds, and never load them again."""
    from earlybell.lock import locked
    from earlybell.privacy.erasure import erase_student
    from earlybell.project import Project
    from earlybell.publishing import postgres
    from earlybell.settings import load_settings

    folder = Project.at(project)
    settings = load_settings(folder.settings_file)
    if not yes and not (sys.stdin.isatty() and typer.confirm(f"Erase {student} for good?")):
        raise Refusal("Nothing was erased. Erasing cannot be undone: add --yes to go ahead.")
    with locked(folder):
        exports = erase_student(folder, settings, student.strip())
        print("Erased from the record, the warehouse, the previous one, the Parquet copy and the report.")
        print("Later runs will leave them out.")
        print("The stored models and the project's export folder were deleted. The next run trains the models again.")
        if exports:
            print("Earlybell never changes the inbox. They were read from these files, which are still there:")
            print(*(f"  inbox/{file}" for file in exports), sep="\n")
        print("Backups, and whatever was written elsewhere by `--out`, are yours to clear.")
        if schema := postgres.update(folder, settings, is_required=True):
            print(f"Erased from the PostgreSQL schema {schema} too.")
