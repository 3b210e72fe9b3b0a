"""Puts the distinct values of all new files through expectations/exports/values.json, and traces failures to rows."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from earlybell.checks import Failure, validate
from earlybell.intake.kinds import NUMBER_TYPES
from earlybell.intake.rows import Rows
from earlybell.reading.table import Mask

NUMBER = r"^-?[0-9]+(\.[0-9]+)?(e[+-][0-9]+)?$"
UNCHECKED_TYPES = ("text", "label", "code", "mark", "attribute", "number")
MOST_VALUES_LISTED = 1000
LONG_COLUMN = 5000


@dataclass(frozen=True)
class Probe:
    """What the suite sees of one column: a value, or null, for each of its distinct ones."""

    rows: Rows
    column: str
    values: pa.Array
    exempt: Mask | None = None

    def failing(self, offenders: Sequence[Any]) -> Mask:
        flags = pc.is_in(self.values, pa.array(offenders, self.values.type))
        failing = self.rows.columns[self.column].where(flags)
        return failing if self.exempt is None else failing & ~self.exempt


def check_values(files: Sequence[Rows], parameters: Mapping[str, Any]) -> list[str]:
    """Reject the broken rows of these files, and return the problems that stop the run."""
    probes = defaultdict(list)
    for rows in files:
        for name, probe in _probes(rows, parameters):
            probes[name].append(probe)
    # A value that is blank, or that its row excuses, is no business of the suite's.
    distinct = {
        name: pc.unique(pa.chunked_array([p.values for p in group])).drop_null() for name, group in probes.items()
    }
    # A frame pads its columns to the longest, so the many ids go in one of their own.
    failures = []
    for is_long in (False, True):
        columns = {name: v.to_pandas() for name, v in distinct.items() if len(v) and (len(v) > LONG_COLUMN) == is_long}
        failures += validate("exports/values", pd.DataFrame(columns), parameters, skip_absent=True)
    # Rows whose cells have slipped hold no value worth asking the user about.
    aligned = {rows.file: rows.sound() for rows in files} if failures else {}
    problems = []
    for failure in failures:
        found = [
            (probe, probe.failing(failure.values) & aligned[probe.rows.file]) for probe in probes[failure.column or ""]
        ]
        found = [(probe, failing) for probe, failing in found if failing.any()]
        if failure.meta["severity"] == "reject":
            for probe, failing in found:
                _reject(probe, failing, failure)
        elif found:
            problems.append(_explain(found, failure))
    return problems


def numbers_in(texts: pa.Array) -> pa.Array:
    return pc.if_else(pc.match_substring_regex(texts, NUMBER), texts, None).cast(pa.float64())


def _probes(rows: Rows, parameters: Mapping[str, Any]) -> Iterator[tuple[str, Probe]]:
    for name, column in rows.columns.items():
        type_, is_blank = rows.kind.type_of(name), pc.equal(column.values, "")
        texts = pc.if_else(is_blank, None, column.values)
        if name in rows.kind.required and type_ != "grade":
            # One character tells a blank from the rest, and spares the suite a second pass over every id.
            yield "required", Probe(rows, name, pc.utf8_slice_codeunits(column.values, 0, 1))
        if parameters.get(f"shortened_{name}s"):
            yield name, Probe(rows, name, texts)
        if type_ == "id" and _may_be_cut(column.values):
            yield "long_id", Probe(rows, name, texts)
        if type_ in NUMBER_TYPES:
            yield "numeral", Probe(rows, name, texts)
        if type_ == "grade":
            yield from _grade_probes(rows, texts, parameters)
        elif type_ not in UNCHECKED_TYPES:
            yield type_, Probe(rows, name, numbers_in(texts) if type_ in ("amount", "gpa") else texts)
    if rows.kind.name == "calendar":
        yield "term_days", _term_days(rows)


def _may_be_cut(ids: pa.Array) -> bool:
    """One long id in ten ends in a zero by chance. It takes all of them, and three zeros in all, to raise a doubt."""
    long_ids = ids.filter(pc.and_(pc.utf8_is_digit(ids), pc.greater(pc.binary_length(ids), 15)))
    tails = "".join(text[15:] for text in long_ids.to_pylist())
    return len(tails) >= 3 and not tails.strip("0")


def _grade_probes(rows: Rows, grades: pa.Array, parameters: Mapping[str, Any]) -> Iterator[tuple[str, Probe]]:
    exempt = rows.excused(parameters["grades"])
    listed = pc.is_in(grades, pa.array(parameters["grades"], pa.string()))
    numbers = numbers_in(pc.if_else(listed, None, grades))
    if parameters["highest_grade"] is not None:
        yield "numeric_grade", Probe(rows, "grade", numbers, exempt)
        grades = pc.if_else(numbers.is_valid(), None, grades)
    elif "points" in rows.columns:
        exempt |= _has_own_points(rows)
    yield "grade", Probe(rows, "grade", grades, exempt)


def _has_own_points(rows: Rows) -> Mask:
    """On a letter scale, a number is a grade only with its points beside it."""
    grades = rows.columns["grade"]
    return grades.where(numbers_in(grades.values).is_valid()) & ~rows.columns["points"].blank()


def grades_to_explain(rows: Rows, keep: Mask, scale: Sequence[str]) -> list[str]:
    """The distinct grades of these rows that mean nothing without the scale."""
    if "grade" not in rows.columns:
        return []
    keep = keep & ~rows.excused(scale)
    if rows.kind.name == "grades" and "points" in rows.columns:
        keep &= ~_has_own_points(rows)
    return sorted(filter(None, rows.columns["grade"].take(keep).texts))


def in_brief(grades: list[str], scale: Sequence[str]) -> list[str]:
    """Of the numbers that the scale does not list, the lowest and the highest speak for the rest."""
    numbers = sorted((grade for grade in set(grades) - set(scale) if re.match(NUMBER, grade)), key=float)
    return sorted(set(grades) - set(numbers[1:-1]))


def _term_days(rows: Rows) -> Probe:
    """For each distinct end date, the days since the latest start beside it."""
    ends, starts = rows.columns["end_date"], rows.columns["start_date"]
    start, end = (pd.to_datetime(c.texts, format="%Y-%m-%d", errors="coerce")[c.codes] for c in (starts, ends))
    days = pd.Series((end - start).days, dtype=float)
    shortest = days.groupby(ends.codes).min()
    return Probe(rows, "end_date", pa.array(shortest, pa.float64()), exempt=(days >= 0).to_numpy())


def _reject(probe: Probe, failing: Mask, failure: Failure) -> None:
    column, positions = probe.rows.columns[probe.column], np.flatnonzero(failing)
    codes = column.codes[positions].tolist()
    reasons = {
        code: " ".join(filter(None, [probe.column, _shown(column.values[code].as_py()), failure.meta["problem"]]))
        + f". {failure.meta['fix']}"
        for code in set(codes)
    }
    for row, code in zip(positions.tolist(), codes, strict=True):
        probe.rows.reasons.setdefault(row, reasons[code])


def _explain(found: list[tuple[Probe, Mask]], failure: Failure) -> str:
    """Every offending value, with its count and the first place where it stands."""
    counts, places = defaultdict[str, int](int), dict[str, str]()
    for probe, failing in found:
        column, positions = probe.rows.columns[probe.column], np.flatnonzero(failing)
        codes, firsts, totals = np.unique(column.codes[positions], return_index=True, return_counts=True)
        for value, first, total in zip(column.values.take(codes).to_pylist(), firsts, totals, strict=True):
            counts[value] += int(total)
            places.setdefault(value, f"{probe.rows.file}, {probe.rows.place(positions[first])}")
    first_probe, values = found[0][0], sorted(counts)
    # Damaged ids all have one cure, whereas each unknown term or grade needs its own answer.
    listed = values[: 5 if first_probe.rows.kind.type_of(first_probe.column) == "id" else MOST_VALUES_LISTED]
    files = list(dict.fromkeys(probe.rows.file for probe, _ in found))
    return "\n".join(
        [
            f"{first_probe.column} {failure.meta['problem']}, in {', '.join(files[:10])}"
            + (f" and {len(files) - 10} more files:" if len(files) > 10 else ":"),
            *(f"  {_shown(v)}: {counts[v]:,} row{'s' * (counts[v] > 1)}, first at {places[v]}" for v in listed),
            *([f"  and {len(values) - len(listed):,} more"] if len(values) > len(listed) else []),
            failure.meta["fix"].format(kind=first_probe.rows.kind.name, column=first_probe.column, value=values[0]),
        ]
    )


def _shown(value: str) -> str:
    return value and f'"{value if len(value) <= 60 else value[:60] + "…"}"'
