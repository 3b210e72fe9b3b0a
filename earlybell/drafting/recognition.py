"""Tells a file's kind and layout from its headers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from earlybell.drafting.hints import HINTS
from earlybell.intake.kinds import KINDS, Kind
from earlybell.intake.layouts import Layout, find_layout
from earlybell.reading.files import open_sheets, refusing
from earlybell.reading.limits import Unreadable
from earlybell.reading.numbers import PLACEHOLDERS, parse_numbers
from earlybell.reading.tidying import plain
from earlybell.settings import Settings
from earlybell.settings.exports import Export
from earlybell.settings.grading import built_in_scales

Guesses = dict[str, str | list[str]]
OUR_NAMES = {plain(name) for kind in KINDS.values() for name in kind.fields}
# Student and term alone fit several kinds, and taking a list of enrolments for degrees would end everyone's warnings.
NEEDS_ITS_NAME = ("completions", "interim_grades")


@dataclass(frozen=True)
class Recognised:
    """`guesses` are the columns to write into the settings, and `options` the file's other settings."""

    path: Path
    kind: Kind
    layout: Layout
    guesses: Guesses
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def file(self) -> str:
        return f"{self.kind.name}/{self.path.name}"

    @property
    def described(self) -> str:
        if self.options:
            return "a column per course"
        return "columns guessed" if self.guesses else f"{self.layout.preset.name} layout"

    @property
    def unused(self) -> list[str]:
        used = self.layout.used
        return [header for header in self.layout.headers if header and plain(header) not in used]


def recognise(path: Path, settings: Settings) -> Recognised:
    with refusing(str(path)):
        heads = [sheet.head for sheet in open_sheets(path, settings.reading.encoding)]
        candidates = [found for head in heads for found in _candidates(path, head, settings)]
        if not candidates:
            raise Unreadable(
                "is not a kind of export that its headers give away. Copy it into its folder under inbox/, and "
                "`earlybell check` will say which columns to name in the settings."
            )
    return max(candidates, key=_evidence)


def _candidates(path: Path, head: list[list[str]], settings: Settings) -> Iterator[Recognised]:
    for kind in KINDS.values():
        export = settings.export(f"{kind.name}/{path.name}")
        layout = find_layout(head, kind, export)
        if layout is None:
            return
        guesses = {} if layout.preset.kind or (export.columns and not layout.missing) else _guess(layout, kind)
        if guesses:
            guessed = Export.model_validate({"columns": {**guesses, **export.columns}})
            layout = find_layout(head, kind, guessed) or layout
        if not layout.missing and _says_enough(path, kind, layout):
            yield Recognised(path, kind, layout, guesses)
        elif kind.name == "grades" and (wide := _wide(path, head, layout, guesses)):
            yield wide


def _says_enough(path: Path, kind: Kind, layout: Layout) -> bool:
    """An id, or an id and a term, could start any export, so the rest of the file or its name must point the way."""
    if layout.preset.kind or _is_named_for(kind, path):
        return True
    if kind.name == "students":
        signs = [*HINTS["headers"]["course_id"], *HINTS["headers"]["grade"], *HINTS["headers"]["date"], "date"]
        return not any(re.fullmatch(sign, plain(header)) for sign in signs for header in layout.headers)
    return kind.name not in NEEDS_ITS_NAME and len(layout.sources) > (2 if kind.name == "term_records" else 1)


def _evidence(found: Recognised) -> tuple[bool, float]:
    """A preset decides. Otherwise each column counts, a required one more and a guessed one less."""
    columns = len(found.layout.sources) + len(found.kind.required) / 2 - len(found.guesses) / 4
    is_registration_with_grades = found.kind.name == "registrations" and "grade" in _guess(
        found.layout, KINDS["grades"]
    )
    named = 2.5 if found.kind.name in NEEDS_ITS_NAME else 0.4
    bonus = named * _is_named_for(found.kind, found.path) + 4 * bool(found.options) - 4 * is_registration_with_grades
    return bool(found.layout.preset.kind), columns + bonus


def _is_named_for(kind: Kind, path: Path) -> bool:
    return bool(re.search(HINTS["file_names"].get(kind.name, kind.name), f"{path.parent.name}/{path.name}".lower()))


def _guess(layout: Layout, kind: Kind) -> Guesses:
    headers = [header for header in layout.headers if header]
    free = [header for header in headers if plain(header) not in layout.used]

    def first(pattern: str, among: list[str]) -> str | None:
        return next((header for header in among if re.fullmatch(pattern, plain(header))), None)

    guesses: Guesses = {}
    for name, patterns in HINTS["pairs"].items():
        pair = [header for pattern in patterns if (header := first(pattern, headers))]
        # A year beside our own `term` may be the half that tells one fall from the next.
        if name in kind.fields and len(pair) == 2 and (name not in layout.sources or name == "term"):
            guesses[name] = pair
            free = [header for header in free if header not in pair]
    for name, patterns in HINTS["headers"].items():
        if name in kind.fields and name not in layout.sources and name not in guesses:
            fitting = [header for header in free if name != "credits" or "earned" not in plain(header)]
            if header := next(filter(None, (first(pattern, fitting) for pattern in patterns)), None):
                guesses[name] = header
                free.remove(header)
    return guesses


def _wide(path: Path, head: list[list[str]], layout: Layout, guesses: Guesses) -> Recognised | None:
    """A sheet with a row per student, where most other columns hold nothing but grades."""
    if "student_id" not in layout.sources or {"course_id", "grade"} & layout.sources.keys():
        return None
    used = {plain(h) for name in ("student_id", "term") if name in layout.sources for h in layout.sources[name].headers}
    others = {place: header for place, header in enumerate(layout.headers) if header and plain(header) not in used}
    rows = head[layout.row + 1 :]
    courses = [
        header
        for place, header in others.items()
        if not re.search(HINTS["not_courses"], header.lower())
        and plain(header) not in OUR_NAMES
        and _are_grades([row[place].strip().upper() for row in rows if place < len(row)])
    ]
    if not rows or len(courses) < max(2, 0.6 * len(others)) or _is_named_for(KINDS["students"], path):
        return None
    kept = {name: guess for name, guess in guesses.items() if name in ("student_id", "term")}
    not_courses = [header for header in others.values() if header not in courses]
    options = {"wide": True} | ({"not_courses": not_courses} if not_courses else {})
    return Recognised(
        path, KINDS["grades"], layout, kept | ({} if "term" in layout.sources else {"term": "{file}"}), options
    )


def _are_grades(cells: list[str]) -> bool:
    words = {grade for scale in built_in_scales().values() for grade in scale.grades}
    cells = [cell for cell in cells if cell not in PLACEHOLDERS]
    numbers = parse_numbers(cells, doubt="fraction")
    fitting = sum(cell in words if n is None else 0 <= n <= 100 for cell, n in zip(cells, numbers, strict=True))
    return fitting >= 0.8 * len(cells)
