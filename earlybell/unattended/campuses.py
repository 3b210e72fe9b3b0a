"""Which projects a DAG serves."""

import os
from collections.abc import Iterator
from pathlib import Path

from earlybell.project import Project

VARIABLE = "EARLYBELL_PROJECT"


def campuses_in(folders: str) -> dict[str, Project]:
    """The projects by name. `folders` is a list as in PATH, each a project or a folder of projects."""
    listed = [folders] if folders and os.path.isdir(folders) else filter(None, folders.split(os.pathsep))  # noqa: PTH112
    roots = sorted({root for folder in listed for root in _roots(Path(folder).resolve())})
    # A name is the folder's own, with as much of its path as tells it from the others.
    shared = os.path.commonpath([root.parent for root in roots]) if roots else ""
    is_unique = len({root.name for root in roots}) == len(roots)
    return {root.name if is_unique else root.relative_to(shared).as_posix(): unopened(root) for root in roots}


def unopened(folder: Path) -> Project:
    """Only its paths. Opening a project can be refused, which must stop no other campus."""
    return Project(folder.resolve(), folder.resolve())


def _roots(folder: Path) -> Iterator[Path]:
    """A folder that is missing or holds no project stands for itself, so that its run fails and says so."""
    inner = [] if _is_project(folder) else [path for path in folder.glob("[!.]*") if _is_project(path)]
    yield from (path.resolve() for path in inner or [folder])


def _is_project(folder: Path) -> bool:
    """A campus that has lost its settings, or cannot be read, must fail and not drop out unnoticed."""
    project = unopened(folder)
    try:
        return project.settings_file.exists() or project.inbox.exists()
    except PermissionError:
        return folder.name != "lost+found"
