"""A whole first run against the plain script: in time, and in accuracy on the simulated future."""

import sys

from benchmarks import scoring
from benchmarks.bench import Bench
from benchmarks.measuring import command
from benchmarks.verdicts import at_least


def run(bench: Bench) -> None:
    future, warehouse, out = bench.simulation / "future", bench.project.warehouse, bench.scratch("plain")
    cost = command("The plain script", sys.executable, "-m", "benchmarks.plain_script", bench.source / "inbox", out)
    at_least("a first run, times as fast as the plain script", cost.wall / bench.first.wall, 3)
    for table in scoring.PREDICTED:
        truth, theirs = (scoring.read_rows(folder / f"{table}.csv") for folder in (future, out))
        scoring.compare(table, truth, warehouse, theirs, "the plain script")
