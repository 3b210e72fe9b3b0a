"""Fits that do not depend on each other, side by side on whatever cores are free.

Each fit keeps to one thread. At these sizes that uses cores best, and the result is the same on any number of them.
"""

import os
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext, suppress
from contextvars import ContextVar, copy_context
from threading import Event
from typing import TypeVar

from threadpoolctl import threadpool_limits

Key = TypeVar("Key")
Result = TypeVar("Result")
LOOK_AGAIN_SECONDS = 0.05

# Tries to borrow a core, and says whether it has one. A caller that shares the machine sets its own.
spare_core: ContextVar[Callable[[], AbstractContextManager[bool]]] = ContextVar(
    "spare_core", default=lambda: nullcontext(True)
)


def side_by_side(jobs: Mapping[Key, Callable[[], Result]]) -> dict[Key, Result]:
    """The jobs are started from the last to the first, so put the longest last."""
    waiting, results, all_started = list(jobs), dict[Key, Result](), Event()

    def work() -> None:
        try:
            for key in _taken_from(waiting):
                results[key] = jobs[key]()
        finally:
            waiting.clear()
            all_started.set()

    def help_out() -> None:
        while not all_started.wait(LOOK_AGAIN_SECONDS):
            with spare_core.get()() as is_borrowed:
                if is_borrowed:
                    with threadpool_limits(1, "openmp"):  # each thread has a limit of its own
                        work()

    helpers = min(len(jobs), os.cpu_count() or 1) - 1
    with ThreadPoolExecutor(max(helpers, 1)) as pool:
        helping = [pool.submit(copy_context().run, help_out) for _ in range(helpers)]
        work()
        for helper in helping:
            helper.result()
    return {key: results[key] for key in jobs}


def _taken_from(waiting: list[Key]) -> Iterator[Key]:
    with suppress(IndexError):
        while True:
            yield waiting.pop()
