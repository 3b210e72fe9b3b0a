"""Time Earlybell, and print each figure beside its peer or limit from the same run.

The benchmarks of one invocation share one simulated university and one first run, and are taken in the order below.
Exits 1 if a figure misses its limit or a benchmark fails. Linux only.
"""

import argparse
import os
import pkgutil
import sys
import tempfile
import traceback
from dataclasses import replace
from pathlib import Path

from benchmarks.bench import Bench, Unsuitable
from benchmarks.shapes import SIZES
from benchmarks.verdicts import MISSED

# Those that read the first run's results come before those that deliver more, and `commands` ends by erasing.
BENCHMARKS = {
    "first": ("runs:first", "a first run, step by step"),
    "growth": ("runs:growth", "the first run, against that of a tenth as many students"),
    "startup": ("runs:startup", "--help, status and a run with nothing new, against the heavy imports"),
    "plain": ("plain:run", "the first run's time and accuracy, against a plain script's"),
    "automl": ("automl:run", "term risk, against H2O AutoML given ten times as long as the first run"),
    "forecasts": ("grade_forecasts:run", "the grade model alone, against KNNImputer and a forest per course"),
    "bands": ("segments:against_bands", "segments, against bands of GPA"),
    "report": ("report:run", "writing, opening and exporting the report of 50,000 current students"),
    "week": ("runs:week", "one new week, against the first run"),
    "dags": ("dags:run", "both DAGs under a real scheduler, against the first run and the new week"),
    "term": ("runs:term", "one new term, against the first run"),
    "commands": ("commands:run", "init, check, explain, export, segment, rollback, unload and erase"),
    "demo": ("commands:demo", "earlybell demo, against a minute"),
    "intake": ("intake:run", "intake with its checks, against DuckDB's bare copy"),
    "imputers": ("imputers:run", "the imputers, against KNNImputer"),
    "cmeans": ("segments:against_scikit_fuzzy", "fuzzy c-means, against scikit-fuzzy"),
}
USUAL = ("first", "startup", "plain", "week", "dags", "term", "commands", "demo", "intake")


def parse() -> argparse.Namespace:
    listed = "\n".join(f"{'*' * (name in USUAL):>2} {name:<11}{what}" for name, (_, what) in BENCHMARKS.items())
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description=__doc__, epilog=listed, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: those marked *; at ten-times, growth")
    parser.add_argument("--size", choices=SIZES, default="large", help="default: large, which the limits are set for")
    parser.add_argument("--students", type=int, metavar="N", help="another number of students, in that size's shape")
    parser.add_argument("--seed", type=int, default=1, metavar="N")
    parser.add_argument("--folder", type=Path, metavar="DIR", help="keeps simulations for next time, and the results")
    parser.add_argument("--project", type=Path, metavar="DIR", help="real exports instead; the folder is only read")
    parser.add_argument("--as-of", metavar="DATE", help="for the runs on --project")
    parser.add_argument("--automl-seconds", type=int, metavar="N", help="another budget for H2O, for both targets")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(BENCHMARKS):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    if arguments.project and not (arguments.project / "earlybell.toml").is_file():
        parser.error(f"{arguments.project} has no earlybell.toml")
    if arguments.as_of and not arguments.project:
        parser.error("--as-of needs --project")
    return arguments


def main() -> None:
    arguments = parse()
    sys.stdout.reconfigure(line_buffering=True)
    names = arguments.names or (["growth"] if arguments.size == "ten-times" else USUAL)
    shape = SIZES[arguments.size]
    shape = replace(shape, students=arguments.students or shape.students, seed=arguments.seed)
    with tempfile.TemporaryDirectory(prefix="earlybell-") as scratch:
        folder = (arguments.folder or Path(scratch)).resolve()
        bench = Bench(folder, shape, arguments.project, arguments.as_of, arguments.automl_seconds)
        limits = "".join(f", {name}={value}" for name, value in os.environ.items() if name.endswith("_NUM_THREADS"))
        print(f"{bench.title}, on {len(os.sched_getaffinity(0))} cores{limits}")
        for name in filter(names.__contains__, BENCHMARKS):
            function, what = BENCHMARKS[name]
            print(f"\n{name}: {what}")
            try:
                pkgutil.resolve_name(f"benchmarks.{function}")(bench)
            except Unsuitable as reason:
                print(f"  skipped: {reason}")
            except Exception:  # the others are still worth their time
                traceback.print_exc()
                MISSED.append(f"{name} failed")
    print("", *(["Missed:", *MISSED] if MISSED else ["Nothing was missed."]), sep="\n")
    sys.exit(bool(MISSED))


if __name__ == "__main__":
    main()
