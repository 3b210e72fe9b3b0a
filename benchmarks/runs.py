"""Whole runs through the command line, each against its limit."""

import sys
from dataclasses import replace
from operator import attrgetter

from benchmarks.bench import Bench, Unsuitable
from benchmarks.measuring import command, earlybell
from benchmarks.verdicts import at_least, at_most

MOST_GB = 8
HEAVY_IMPORTS = "import earlybell, great_expectations, dbt.cli.main, torch, sklearn"


def first(bench: Bench) -> None:
    at_least("cores busy in a first run", bench.first.cpu / bench.first.wall, 1.5)
    at_most("GB in a first run", bench.first.memory, MOST_GB)


def growth(bench: Bench) -> None:
    if bench.real:
        raise Unsuitable("it needs two simulated universities")
    tenth = replace(bench, shape=replace(bench.shape, students=bench.shape.students // 10)).first
    at_most("ten times the students, times as long", bench.first.wall / tenth.wall, 11)
    at_most("ten times the students, GB", bench.first.memory, MOST_GB)


def startup(bench: Bench) -> None:
    """Each is the quicker of two tries."""
    project = bench.project.root
    tries = {
        "imports": lambda: command("Importing GX, dbt, torch and scikit-learn", sys.executable, "-c", HEAVY_IMPORTS),
        "--help": lambda: earlybell("--help", "--help"),
        "a run with nothing new": lambda: bench.run("A run with nothing new"),
        "status": lambda: earlybell("status", "status", project),
    }
    quickest = ((name, min(once(), once(), key=attrgetter("wall"))) for name, once in tries.items())
    _, imports = next(quickest)
    for name, cost in quickest:
        at_most(f"{name}, as a share of the imports", cost.wall / imports.wall, 1 / 2)


def week(bench: Bench) -> None:
    at_most("a new week, as a share of the first run", bench.week.wall / bench.first.wall, 1 / 5)


def term(bench: Bench) -> None:
    at_most("a new term, as a share of the first run", bench.run_after("term").wall / bench.first.wall, 1 / 3)
