"""Airflow's processes: started with a log each, watched, and stopped with all that they started."""

import logging
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import IO

import psutil

from earlybell.refusal import Refusal

LOG_BYTES = 10_000_000
GRACE_SECONDS = 10


class Processes:
    def __init__(self, environment: Mapping[str, str], logs: Path) -> None:
        self.environment, self.logs = environment, logs
        self.running: dict[str, subprocess.Popen[str]] = {}
        self._family: set[psutil.Process] = set()

    def start(self, command: Sequence[str]) -> None:
        self.logs.mkdir(exist_ok=True)
        process = self.running[command[0]] = subprocess.Popen(
            [sys.executable, "-P", "-m", "airflow", *command],
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            start_new_session=True,  # Ctrl-C reaches only this process, which stops the others
        )
        threading.Thread(target=_keep_log, args=(process.stdout, self._log(command[0])), daemon=True).start()

    def run(self, command: Sequence[str]) -> None:
        self.start(command)
        if self.running[command[0]].wait():
            raise Refusal(f"`airflow {' '.join(command)}` failed. See {self._log(command[0])}.")
        del self.running[command[0]]

    def watch(self, until: Callable[[], bool]) -> None:
        """Half an Airflow would look alive and run nothing, so the end of any process is the end of all."""
        while not until():
            self._note_family()
            for name, process in self.running.items():
                if process.poll() is not None:
                    raise Refusal(f"Airflow's {name} has ended. See {self._log(name)}, and start again.")
            time.sleep(1)

    def stop(self) -> None:
        self._note_family()
        for end in (psutil.Process.terminate, psutil.Process.kill):
            for process in self._family:
                with suppress(psutil.NoSuchProcess):
                    end(process)
            deadline = time.monotonic() + GRACE_SECONDS
            while self._family and time.monotonic() < deadline:
                time.sleep(0.1)
                self._note_family()
        for child in self.running.values():
            child.wait()

    def _note_family(self) -> None:
        """Remember the descendants, since those of a process that dies can no longer be traced to it."""
        self._family = set(filter(_is_alive, self._family | set(psutil.Process().children(recursive=True))))

    def _log(self, name: str) -> Path:
        return self.logs / f"{name}.log"


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    return False


def _keep_log(lines: IO[str], path: Path) -> None:
    handler = RotatingFileHandler(path, maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8")
    for line in lines:
        handler.emit(logging.makeLogRecord({"msg": line.rstrip("\n")}))
    handler.close()
