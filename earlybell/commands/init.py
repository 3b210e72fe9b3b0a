"""earlybell init"""

import shlex
from pathlib import Path
from typing import Annotated

import typer


def init(
    project: Annotated[Path, typer.Argument(help="The folder to make, or a project to add to.")],
    files: Annotated[list[Path] | None, typer.Argument(help="Exports, or folders of them. They are copied.")] = None,
) -> None:
    """Make a project from your exports, with drafts of the settings, calendar and grade scale."""
    from earlybell.drafting import draft_project
    from earlybell.intake.preview import problems_left
    from earlybell.project import Project
    from earlybell.refusal import Refusal
    from earlybell.settings import load_settings

    folder, name = Project.at(project), shlex.quote(str(project))
    try:
        draft = draft_project(folder, files or ())
    except OSError as error:
        raise Refusal(f"{error.filename or project} cannot be written: {error.strerror}.") from None
    if not files and not draft.to_confirm:
        print(f"{name} is ready for exports. Add them with: earlybell init {name} FILE...")
        return
    problems = problems_left(folder, load_settings(folder.settings_file)) if draft.filed or not files else ()
    sections = {
        "Filed": [f"inbox/{found.file} ({found.described})" for found in draft.filed],
        "Confirm these guesses": draft.to_confirm,
        "Settle these before the first run": problems,
    }
    for heading, lines in sections.items():
        if lines:
            print(f"{heading}:", *(line.replace("\n", "\n    ") for line in lines), sep="\n  ", end="\n\n")
    if draft.not_filed:
        raise Refusal(*draft.not_filed)
    print(f"Then: earlybell {'check' if problems else 'run'} {name}")
