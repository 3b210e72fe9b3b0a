"""Why a run stopped. The words can quote an export, so they stay in the project's private state."""

import shutil
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from earlybell.project import Project
from earlybell.refusal import Refusal
from earlybell.runs import Run, now


@contextmanager
def noting_failure(project: Project, run: Run, step: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        _note(project, step, str(refusal))
        run.model_copy(update={"status": "refused", "ended_at": now()}).save(project)
        raise
    except Exception:
        _note(project, step, traceback.format_exc())
        raise


def note_of(project: Project, step: str) -> Path:
    return _folder(project) / f"{step}.txt"


def forget_failures(project: Project) -> None:
    shutil.rmtree(_folder(project), ignore_errors=True)


def _folder(project: Project) -> Path:
    return project.cache / "failures"


def _note(project: Project, step: str, text: str) -> None:
    _folder(project).mkdir(parents=True, exist_ok=True)
    note_of(project, step).write_text(text, encoding="utf-8", errors="backslashreplace")
