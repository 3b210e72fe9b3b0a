"""What work costs: a function in this process, or a command with every process that it starts."""

import contextlib
import multiprocessing
import os
import re
import shlex
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import psutil

T = TypeVar("T")
EARLYBELL = (sys.executable, "-m", "earlybell")
STEP = re.compile(r"\[\d+/\d+\] (?P<title>.*?)\s+(?:(?P<seconds>[\d.]+) s|up to date)\s*$")
# Reading a process's memory walks its page tables, so a large tree is sampled less often.
SAMPLING_SHARE, SHORTEST_PAUSE, LONGEST_PAUSE = 0.02, 0.02, 2.0


@dataclass(frozen=True)
class Cost:
    """Seconds on the clock, seconds of CPU, and the peak of memory in GB."""

    wall: float
    cpu: float
    memory: float

    def __str__(self) -> str:
        busy = self.cpu / max(self.wall, 1e-9)
        return f"{self.wall:9.2f} s {self.cpu:9.2f} s of CPU {busy:4.1f} cores {self.memory:6.2f} GB"

    def show(self, what: str) -> "Cost":
        print(f"  {what:<44}{self}", flush=True)
        return self


def timed(work: Callable[[], T]) -> tuple[T, Cost]:
    """The memory is this process's peak, with whatever it held already."""
    Path("/proc/self/clear_refs").write_text("5")  # forgets earlier peaks
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    kilobytes = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return result, Cost(wall, cpu, int(kilobytes) * 1024 / 1e9)


def fresh_processes(count: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), max_tasks_per_child=1)


def apart(function: Callable[..., T], *arguments: Any) -> T:
    """Call a function in a new process, which starts cold and gives its memory back."""
    with fresh_processes(1) as pool:
        return pool.submit(function, *arguments).result()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Watch:
    """Samples a process and its descendants. Memory is their PSS, which counts a shared page once."""

    def __init__(self, pid: int) -> None:
        self.root = psutil.Process(pid)
        self.cpu: dict[psutil.Process, float] = {}
        self.samples: list[tuple[float, float, float]] = []

    def sample(self) -> None:
        memory, tree = 0, []
        with contextlib.suppress(psutil.Error):
            tree = [self.root, *self.root.children(recursive=True)]
        for process in tree:
            with contextlib.suppress(psutil.Error):
                self.cpu[process] = sum(process.cpu_times()[:2])
                memory += process.memory_full_info().pss
        self.samples.append((time.perf_counter(), sum(self.cpu.values()), memory / 1e9))

    @contextlib.contextmanager
    def sampling(self) -> Iterator["Watch"]:
        done = threading.Event()

        def keep_sampling() -> None:
            pause = 0.0
            while not done.wait(pause):
                spent = time.thread_time()
                self.sample()
                pause = min(max((time.thread_time() - spent) / SAMPLING_SHARE, SHORTEST_PAUSE), LONGEST_PAUSE)

        self.sample()
        thread = threading.Thread(target=keep_sampling)
        thread.start()
        try:
            yield self
        finally:
            done.set()
            thread.join()

    def between(self, start: float, end: float) -> Cost:
        """What the whole tree used meanwhile, at the rate of the samples just around that span."""
        samples = list(self.samples)
        first = max((at for at, sample in enumerate(samples) if sample[0] <= start), default=0)
        last = next((at for at, sample in enumerate(samples) if sample[0] >= end), len(samples) - 1)
        times, cpu, memory = zip(*samples[first : last + 1], strict=True)
        busy = (cpu[-1] - cpu[0]) / max(times[-1] - times[0], 1e-9)
        return Cost(end - start, busy * (end - start), max(memory))


def command(what: str, *words: object) -> Cost:
    """Run a command, and show its cost after that of each step that it reports.

    A step's CPU and memory are those of the whole command during it, so steps that overlap count each other's.
    """
    words, output, started = [str(word) for word in words], [], time.perf_counter()
    with subprocess.Popen(
        words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ) as process:
        with Watch(process.pid).sampling() as watch:
            for line in process.stdout:
                output.append(line)
                if (step := STEP.match(line)) and step["seconds"]:
                    now = time.perf_counter()
                    watch.sample()
                    watch.between(now - float(step["seconds"]), now).show(f"  {step['title']}")
            _, status, usage = os.wait4(process.pid, 0)
            ended = time.perf_counter()
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise RuntimeError(f"{shlex.join(words)} exited with {process.returncode}:\n{''.join(output[-30:])}")
    # The kernel's count is exact but lacks processes that nobody waited for, which the samples have.
    cpu = max(usage.ru_utime + usage.ru_stime, watch.samples[-1][1])
    return Cost(ended - started, cpu, watch.between(started, ended).memory).show(what)


def earlybell(what: str, *words: object) -> Cost:
    return command(what, *EARLYBELL, *words)
