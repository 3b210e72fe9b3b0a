"""A run's share of the machine, and how its tasks divide the cores among themselves."""

import os
import shutil
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from earlybell.database import connect, limited
from earlybell.settings.machine import Machine

GB = 10**9
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(frozen=True)
class Share:
    threads: int
    memory: int

    @classmethod
    def of(cls, settings: Machine) -> "Share":
        # DuckDB knows a container's limits as well as the machine's. Its own default is four fifths of the memory.
        with connect() as connection:
            [(cores, usable)] = connection.execute(
                "select current_setting('threads'), parse_formatted_bytes(current_setting('memory_limit'))"
            ).fetchall()
        asked = os.environ.get("OMP_NUM_THREADS", "")
        threads = settings.threads or (int(asked) if asked.isdecimal() else 0) or cores
        memory = settings.memory_gb * GB if settings.memory_gb else max(usable / 0.8 / 3, min(4 * GB, usable))
        return cls(threads, int(memory))

    @contextmanager
    def for_duckdb(self, spill: Path, *, is_task: bool) -> Iterator[None]:
        """The rest of the memory is Python's, and several tasks run at once."""
        threads, part = (max(self.threads // 4, 1), 0.15) if is_task else (self.threads, 0.6)
        shutil.rmtree(spill, ignore_errors=True)  # what a killed run left
        spill.parent.mkdir(parents=True, exist_ok=True)
        with limited(threads, int(self.memory * part), spill):
            yield


@dataclass(frozen=True)
class Cores:
    """A lock file for each of a run's threads. Its tasks hold them, whether it or Airflow started their processes."""

    folder: Path
    count: int

    @contextmanager
    def spare(self) -> Iterator[bool]:
        """Hold a core if one is free, and say whether it was."""
        with ExitStack() as held:
            for number in range(self.count):
                with suppress(Timeout):
                    held.enter_context(FileLock(self.folder / f"{socket.gethostname()}.{number}", blocking=False))
                    break
            else:
                number = self.count
            yield number < self.count

    @contextmanager
    def own(self) -> Iterator[None]:
        """Wait for a core, keep the numeric libraries to it, and let the estimators borrow any that fall free."""
        from threadpoolctl import threadpool_limits

        from earlybell_ml.cores import LOOK_AGAIN_SECONDS, spare_core

        os.environ.update(ONE_THREAD)  # for the libraries that have yet to load
        spare_core.set(self.spare)
        while True:
            with self.spare() as is_held:
                if is_held:
                    with threadpool_limits(1):
                        yield
                    return
            time.sleep(LOOK_AGAIN_SECONDS)
