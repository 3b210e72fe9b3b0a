"""Takes the steps of a stage at the same time, each in a process of its own, which frees its memory as it ends."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import forkserver

from earlybell.running.job import Job
from earlybell.steps import Step

FORKS = multiprocessing.get_context("forkserver")


def warm_up(job: Job) -> None:
    """Start the process that workers are forked from, so that it loads their libraries while a core is idle."""
    if job.share.threads < 2:
        return
    # Most later runs train nothing, and need no torch. Its optimisers import _dynamo, which takes as long again.
    for_training = [] if (job.project.record / "models").exists() else ["torch._dynamo"]
    FORKS.set_forkserver_preload(["earlybell.learning.libraries", *for_training])
    forkserver.ensure_running()


def take_together(job: Job, steps: Sequence[Step]) -> Iterator[tuple[Step, float]]:
    """Yield each step, with its seconds, as it ends."""
    if job.share.threads < 2 or not any(step.shares_project for step in steps):
        yield from (_timed(step, job) for step in steps)
        return
    warm_up(job)
    workers = min(len(steps), job.share.threads)
    with ProcessPoolExecutor(workers, FORKS, _end_with_the_run, max_tasks_per_child=1) as pool:
        try:
            for ended in as_completed([pool.submit(_timed, step, job) for step in steps]):
                yield ended.result()
        except BrokenProcessPool:
            raise MemoryError("A task was killed, most likely for lack of memory. Lower machine.threads.") from None
        except BaseException:
            for worker in FORKS.active_children():
                worker.kill()
            raise


def _timed(step: Step, job: Job) -> tuple[Step, float]:
    started = time.perf_counter()
    step.take(job)
    return step, time.perf_counter() - started


def _end_with_the_run() -> None:
    """The run holds the project's lock, so no worker may outlive it. Ctrl-C is the run's to handle."""

    def watch() -> None:
        if run := multiprocessing.parent_process():
            run.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
