"""One writer per project. The tasks, which each add files of their own to the record, may share it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from filelock import ReadWriteLock, Timeout

from earlybell.project import Project
from earlybell.refusal import Refusal


class Busy(Refusal):
    """Nothing needs fixing: the same command will do later."""


@contextmanager
def locked(project: Project, *, shared: bool = False, wait_seconds: float = 0) -> Iterator[None]:
    """The operating system holds the lock, so a run that dies leaves none behind."""
    project.state.mkdir(mode=0o700, parents=True, exist_ok=True)
    with closing(ReadWriteLock(project.state / "lock", is_singleton=False)) as lock:
        try:
            (lock.acquire_read if shared else lock.acquire_write)(wait_seconds)
        except Timeout:
            raise Busy(f"Another run is working on {project.root}. Try again when it has ended.") from None
        yield
