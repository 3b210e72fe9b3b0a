"""What has arrived in an inbox since a DAG last tried it, and whether it has stopped growing.

The project remembers what was tried, so nothing depends on Airflow having been up when a file came.
"""

import json
import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from earlybell.durable import atomically
from earlybell.intake.inbox import visible_files
from earlybell.memos import stamp
from earlybell.project import Project

Cadence = Literal["term", "weekly"]
WEEKLY_KINDS = {"activity", "assessments", "follow_ups", "interim_grades", "submissions"}


def quiet_seconds() -> float:
    """How long an inbox must stay unchanged before it is read."""
    return float(os.environ.get("EARLYBELL_QUIET_SECONDS") or 60)


def pause_seconds() -> float:
    """How long to wait before looking again."""
    return min(max(quiet_seconds() / 4, 1), 15)


@dataclass(frozen=True)
class Snapshot:
    """The stamps of the inbox's files, and of the settings."""

    files: dict[str, list[int]]
    settings: list[int]

    @classmethod
    def of(cls, project: Project) -> Self:
        files = {path.relative_to(project.inbox).as_posix(): _stamp(path) for path in visible_files(project.inbox)}
        return cls(files, _stamp(project.settings_file))

    def growing(self) -> list[str]:
        return sorted(file for file, at in self.files.items() if _is_fresh(at))


def due(project: Project, now: Snapshot) -> Cadence | None:
    """The DAG that the inbox calls for. Either loads all that is new, so it never calls for both."""
    if now.growing():
        return None
    tried, is_published = _last_try(project)
    kinds = {file.partition("/")[0] for file, at in now.files.items() if tried.files.get(file) != at}
    if kinds:
        return "weekly" if kinds <= WEEKLY_KINDS else "term"
    # Taking a file away or changing a setting delivers nothing, but it may be the cure for a failure.
    return "term" if not is_published and now != tried and not _is_fresh(now.settings) else None


def note_try(project: Project, tried: Snapshot, *, is_published: bool = False) -> None:
    with atomically(_memo(project)) as draft:
        draft.write_text(json.dumps([tried.files, tried.settings, is_published]), encoding="utf-8")


def note_published(project: Project) -> None:
    note_try(project, _last_try(project)[0], is_published=True)


def _last_try(project: Project) -> tuple[Snapshot, bool]:
    try:
        files, settings, is_published = json.loads(_memo(project).read_bytes())
    except (OSError, ValueError):
        return Snapshot({}, []), True
    return Snapshot(files, settings), is_published


def _memo(project: Project) -> Path:
    return project.state / "airflow" / "tried.json"


def _stamp(path: Path) -> list[int]:
    with suppress(OSError):
        if at := stamp(path):
            return at
    return [0, 0, 0]  # a broken link, say, which the run will name


def _is_fresh(at: list[int]) -> bool:
    """By the change time, which a copy cannot set back as it can the modification time."""
    return time.time() - at[2] / 1e9 < quiet_seconds()
