"""`earlybell export`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from earlybell.project import Project
from earlybell.refusal import Refusal


def export(
    project: Annotated[Path, Argument(help="The project's folder.")] = Path(),
    by: Annotated[
        Literal["adviser", "program", "instructor"] | None,
        Option(help="Write a spreadsheet and a report for each, with only their own students."),
    ] = None,
    summary: Annotated[bool, Option("--summary", help="Write one report with no student in it.")] = False,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="A new or empty folder. Default: a new one in PROJECT/export.")
    ] = None,
) -> None:
    """Write files to hand out, from what was last published."""
    if summary == bool(by):
        raise Refusal("Give either --by adviser, --by program, --by instructor or --summary.")

    from earlybell.report import exporting

    folder, names = exporting.export(Project.at(project).warehouse, by or "summary", out)
    if summary:
        print(f"Wrote {folder / names[0]}, which holds no student.")
        return
    print(f"Wrote {len(names):,} files to {folder}: a report and a spreadsheet for each {by}.")
    if f"no-{by}.xlsx" in names:
        print(f"Students with no {by} on record are in no-{by}.html and no-{by}.xlsx.")
