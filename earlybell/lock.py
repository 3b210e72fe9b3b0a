"""One writer per project."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from earlybell.project import Project
from earlybell.refusal import Refusal


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """The operating system holds the lock, so a run that dies leaves none behind."""
    project.state.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        held = FileLock(project.state / "lock").acquire(blocking=False)
    except Timeout:
        raise Refusal(f"Another run is working on {project.root}. Try again when it has ended.") from None
    with held:
        yield
