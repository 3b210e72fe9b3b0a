"""Which steps are under way, and why one stopped. The words can quote an export, so they stay in the private state."""

import shutil
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from earlybell.memos import Memo
from earlybell.outage import Outage, naming_a_full_disk
from earlybell.project import Project
from earlybell.record.runs import Run, now
from earlybell.refusal import Refusal


@contextmanager
def noting_failure(project: Project, run: Run | None, step: str) -> Iterator[None]:
    """`run` is None for the checks that come before a run is entered in the log."""
    try:
        with naming_a_full_disk(), FileLock(_signs(project) / step):
            yield
    except (Refusal, Outage) as stop:
        with suppress(OSError):
            _note(project, step, str(stop))
            # A run whose warehouse stands is not refused, even if a copy of that was.
            if isinstance(stop, Refusal) and run and Run.load(project, run.run_id).status == "unfinished":
                run.model_copy(update={"status": "refused", "ended_at": now()}).save(project)
        raise
    except Exception:
        with suppress(OSError):
            # The cause may be a damaged working database, so the next run examines it.
            Memo.of_sound_cache(project).forget()
            _note(project, step, traceback.format_exc())
        raise
    note_of(project, step).unlink(missing_ok=True)


def steps_under_way(project: Project) -> list[str]:
    """Each step holds a lock of its own, which can be tried without getting in any run's way."""
    found = []
    for sign in sorted(_signs(project).glob("*")):
        try:
            with FileLock(sign, timeout=0):
                pass
        except Timeout:
            found.append(sign.name)
    return found


def note_of(project: Project, step: str) -> Path:
    return _folder(project) / f"{step}.txt"


def last_failures(project: Project) -> dict[str, str]:
    """The full text for each step that has failed since the latest run began."""
    return {note.stem: note.read_text(encoding="utf-8") for note in sorted(_folder(project).glob("*.txt"))}


def forget_failures(project: Project) -> None:
    shutil.rmtree(_folder(project), ignore_errors=True)


def _folder(project: Project) -> Path:
    return project.cache / "failures"


def _signs(project: Project) -> Path:
    return project.state / "steps"


def _note(project: Project, step: str, text: str) -> None:
    _folder(project).mkdir(parents=True, exist_ok=True)
    note_of(project, step).write_text(text, encoding="utf-8", errors="backslashreplace")
