"""A simulated university on disk: what its registrar delivers on three days, and what happens after the first.

first/   a project, eight weeks into a term
week/    the files that have changed a week later
term/    those that have changed by that term's last day, with its grades and the next term's registrations
future/  the outcomes of what is predicted on the first day
"""

import filecmp
import math
import shutil
from dataclasses import asdict, replace
from datetime import timedelta
from pathlib import Path

from benchmarks.future import outcomes
from benchmarks.measuring import fresh_processes
from benchmarks.shapes import Shape
from earlybell.simulator import WEEKS_RUN, Part, join_part, simulate
from earlybell.simulator.calendar import make_terms

PART_STUDENTS, WORKERS = 25_000, 2


def write_simulation(shape: Shape, folder: Path) -> None:
    draft = folder.with_name(f"{folder.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    count = math.ceil(shape.students / PART_STUDENTS)
    with fresh_processes(WORKERS) as pool:
        parts = [pool.submit(_write_part, shape, Part(n, count), draft / str(n)) for n in range(count)]
        for part in parts:
            join_part(part.result(), draft / "whole")
    for later in ("week", "term"):
        for path in list((draft / "whole" / later).glob("inbox/*/*")):
            before = draft / "whole" / "first" / "inbox" / path.parent.name / path.name
            if before.exists() and filecmp.cmp(before, path, shallow=False):
                path.unlink()
    (draft / "whole").rename(folder)
    draft.rmdir()


def _write_part(shape: Shape, part: Part, folder: Path) -> Path:
    university = simulate(**asdict(shape), later_terms=1, part=part)
    terms = make_terms(shape.years)
    running, coming = terms[3 * shape.years :][:2]
    first = (running.start + 7 * WEEKS_RUN - 1).item()
    university.on(first).write(folder / "first")
    for name, day in {"week": first + timedelta(7), "term": running.end.item()}.items():
        later = university.on(day)
        # Earlier terms' last grade changes were in by the first day.
        recent = {
            kind: rows[rows["term"].isin([running.code, coming.code])] if "term" in rows else rows
            for kind, rows in later.exports.items()
            if kind != "calendar"
        }
        replace(later, exports=recent).write(folder / name)
    (folder / "future").mkdir()
    for table, rows in outcomes(university, first).items():
        rows.to_csv(folder / "future" / f"{table}.csv", index=False)
    return folder
