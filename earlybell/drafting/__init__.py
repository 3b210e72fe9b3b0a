"""Makes a project from raw exports: files them, and drafts what only the user can confirm."""

import csv
import filecmp
import re
import shutil
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from itertools import count
from pathlib import Path

import numpy as np
import pyarrow as pa

from earlybell.drafting import calendar, scale
from earlybell.drafting.recognition import Recognised, recognise
from earlybell.drafting.settings_file import SettingsFile
from earlybell.durable import atomically
from earlybell.intake import deliveries
from earlybell.intake.checking import grades_to_explain
from earlybell.intake.context import lost_zeros
from earlybell.intake.inbox import visible_files
from earlybell.intake.kinds import KINDS
from earlybell.intake.rows import read_rows
from earlybell.project import Project
from earlybell.reading.table import Column
from earlybell.reading.tidying import FORMULA_START
from earlybell.refusal import Refusal
from earlybell.settings import Settings, load_settings


@dataclass
class Draft:
    filed: list[Recognised] = field(default_factory=list)
    not_filed: list[str] = field(default_factory=list)
    to_confirm: list[str] = field(default_factory=list)


@dataclass
class Contents:
    """What the inbox's files hold, and what its calendar and grade scale already explain."""

    terms: Counter[str] = field(default_factory=Counter)
    grades: Counter[str] = field(default_factory=Counter)
    students: set[str] = field(default_factory=set)
    roster: set[str] = field(default_factory=set)
    courses: set[str] = field(default_factory=set)
    listed: dict[str, set[str]] = field(default_factory=lambda: {"calendar": set(), "grade_scale": set()})
    preset_scale: str | None = None


def draft_project(project: Project, paths: Sequence[Path]) -> Draft:
    """Safe to repeat: it adds to the settings, calendar and scale, and overwrites nothing."""
    if missing := [path for path in paths if not path.exists()]:
        raise Refusal(*(f"{path} does not exist." for path in missing))
    settings = load_settings(project.settings_file) if project.settings_file.exists() else Settings()
    for kind in KINDS:
        (project.inbox / kind).mkdir(parents=True, exist_ok=True)
    draft, settings_file = Draft(), SettingsFile(project.settings_file)
    for path in (file for given in paths for file in (sorted(visible_files(given)) if given.is_dir() else [given])):
        try:
            draft.filed.append(_file(recognise(path, settings), project))
            settings_file.add_columns(draft.filed[-1])
        except Refusal as refusal:
            draft.not_filed += refusal.problems
    settings_file.save()

    contents = _contents(project, load_settings(project.settings_file))
    if contents.grades:
        unexplained = {g: rows for g, rows in contents.grades.items() if g not in contents.listed["grade_scale"]}
        settings_file.add_grading(
            {"scale": contents.preset_scale} if contents.preset_scale else scale.draft_grading(unexplained)
        )
    settings_file.add_students([header for f in draft.filed if f.kind.name == "students" for header in f.unused])
    clashes = lost_zeros(pa.array(contents.students, pa.string()))
    settings_file.add_id_digits(
        {short: full for short, full in clashes.items() if not {short, full} <= contents.roster}
    )
    settings_file.add_dimensions(contents.courses)
    settings_file.save()
    draft.to_confirm += [f"earlybell.toml: {line}" for line in settings_file.to_confirm]

    new_terms = {term: rows for term, rows in contents.terms.items() if term not in contents.listed["calendar"]}
    if terms := calendar.draft_calendar(new_terms, date.today()):
        file = _write(project, "calendar", [calendar.COLUMNS, *terms])
        draft.to_confirm.append(f"{file}: the dates of each term, and which terms are short")
    in_force = load_settings(project.settings_file).grading.resolved
    if grades := scale.draft_grade_scale(contents.grades, in_force, contents.listed["grade_scale"]):
        file = _write(project, "grade_scale", [scale.COLUMNS, *grades])
        draft.to_confirm.append(f"{file}: what {', '.join(row[0] for row in grades[:20])} mean")
    return draft


def _file(found: Recognised, project: Project) -> Recognised:
    target = project.inbox / found.file
    if not target.exists():
        with atomically(target, private=True) as copy:
            shutil.copyfile(found.path, copy)
    elif not filecmp.cmp(found.path, target, shallow=False):
        raise Refusal(f"inbox/{found.file} exists and differs from {found.path}. Rename one, or copy it over yourself.")
    return found


def _contents(project: Project, settings: Settings) -> Contents:
    contents = Contents()
    for delivery in deliveries(project):
        if delivery.kind in contents.listed:
            contents.listed[delivery.kind].update(delivery.terms if delivery.kind == "calendar" else delivery.grades)
    for kind in KINDS.values():
        for path in visible_files(project.inbox / kind.name):
            # The check that ends `init` reports a file that cannot be read yet.
            with suppress(Refusal):
                _add_file(contents, path, path.relative_to(project.inbox).as_posix(), settings)
    return contents


def _add_file(contents: Contents, path: Path, file: str, settings: Settings) -> None:
    rows = read_rows(path, file, settings)
    if rows.kind.name in contents.listed:
        contents.listed[rows.kind.name].update(rows.columns[rows.kind.key[0]].texts)
        return
    if "student_id" in rows.columns:
        contents.students.update(rows.columns["student_id"].texts)
        contents.roster.update(rows.columns["student_id"].texts if rows.kind.name == "students" else ())
    if "term" in rows.columns:
        # Only results show how large a term is, and that it has begun.
        has_results = rows.kind.name in ("grades", "term_records")
        contents.terms.update({term: n * has_results for term, n in _counts(rows.columns["term"]).items()})
    if "grade" in rows.columns:
        open_grades = set(grades_to_explain(rows, rows.sound(), list(settings.grading.resolved.grades)))
        contents.grades.update(
            {grade: n for grade, n in _counts(rows.columns["grade"]).items() if grade in open_grades}
        )
        contents.preset_scale = contents.preset_scale or (rows.preset.scale if rows.preset else None)
    if rows.kind.name in ("grades", "registrations", "courses"):
        contents.courses.update(rows.columns["course_id"].texts)


def _counts(column: Column) -> dict[str, int]:
    return {text: rows for text, rows in zip(column.texts, np.bincount(column.codes).tolist(), strict=True) if text}


def _write(project: Project, kind: str, rows: list[list[str]]) -> str:
    # Files of one run are ordered by name, and a draft must not outrank the user's own file.
    names = (f"inbox/{kind}/0-draft-{number}.csv" for number in count(1))
    name = next(name for name in names if not (project.source / name).exists())
    # The user will open this in a spreadsheet, which needs the mark to see UTF-8 and would run =… as a formula.
    with atomically(project.source / name) as draft, draft.open("w", encoding="utf-8-sig", newline="") as text:
        csv.writer(text).writerows([re.sub(FORMULA_START, r"'\1", cell) for cell in row] for row in rows)
    return name
