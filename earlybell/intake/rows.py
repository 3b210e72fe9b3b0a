"""One file's rows in our columns, on their way through the checks."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from earlybell.intake.kinds import KINDS, Kind
from earlybell.intake.layouts import Layout, Preset, explain_missing, find_layout
from earlybell.intake.mapping import read_columns
from earlybell.intake.spelling import respell
from earlybell.reading.files import open_sheets, refusing
from earlybell.reading.table import Column, Integers, Mask, Sheet, Table
from earlybell.settings import Settings


@dataclass
class Rows:
    file: str
    kind: Kind
    preset: Preset | None  # None for a file without even a header
    columns: dict[str, Column]
    lines: Integers
    # In a workbook of several sheets, lines run on from one to the next. These are the lines before each.
    sheets: dict[int, str] = field(default_factory=dict)
    reasons: dict[int, str] = field(default_factory=dict)  # why a row is rejected, by its position
    headers: list[str] = field(default_factory=list)
    slipped: list[int] = field(default_factory=list)  # rows whose cells do not line up with the header

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, row: int) -> str:
        line, starts = int(self.lines[row]), list(self.sheets)
        if len(starts) < 2:
            return f"line {line}"
        start = starts[bisect_left(starts, line) - 1]
        return f"sheet {self.sheets[start]}, line {line - start}"

    def excused(self, scale: Sequence[str]) -> Mask:
        """The rows whose grade does not matter: void ones, and those with a remark that overrides it."""
        excused = np.zeros(len(self), bool)
        for name, excuses in (("remark", scale), ("is_void", ["true"])):
            if name in self.columns:
                excused |= self.columns[name].among(excuses)
        return excused

    def without(self, unwanted: Mask) -> "Rows":
        """As if the file had never held these rows."""
        moved_to = np.cumsum(~unwanted) - 1
        return replace(
            self,
            columns={name: column.take(~unwanted) for name, column in self.columns.items()},
            lines=self.lines[~unwanted],
            reasons={int(moved_to[row]): reason for row, reason in self.reasons.items() if not unwanted[row]},
            slipped=[int(moved_to[row]) for row in self.slipped if not unwanted[row]],
        )

    def sound(self) -> Mask:
        """The rows that nothing has rejected."""
        sound = np.ones(len(self), bool)
        sound[list(self.reasons)] = False
        return sound


def read_rows(path: Path, file: str, settings: Settings) -> Rows:
    kind, export = KINDS[file.partition("/")[0]], settings.export(file)
    with refusing(file):
        sheets = _sheets(path, file, settings)
        tables = [read_columns(sheet, layout, kind, export, stem(path)) for sheet, layout in sheets]
        starts = np.cumsum([0, *(table.lines.max(initial=1) for table in tables)]).tolist()
        names = dict.fromkeys([*kind.required, *(name for table in tables for name in table.names)])
        columns = respell({name: _stacked(tables, name) for name in names}, kind, export)
    # Every new file is held until all have been checked.
    columns = {name: column.narrowed() for name, column in columns.items()}
    lines = np.concatenate([np.zeros(0, np.int32), *(t.lines + at for t, at in zip(tables, starts, strict=False))])
    rows = Rows(file, kind, sheets[0][1].preset if sheets else None, columns, lines)
    rows.sheets = {start: sheet.name for start, (sheet, _) in zip(starts, sheets, strict=False)}
    rows.headers = [header for _, layout in sheets for header in layout.headers]
    # Only text can have broken lines, and it has one sheet.
    if broken := tables[0].broken if tables else None:
        rows.reasons = {int(row): broken[lines[row]] for row in np.flatnonzero(np.isin(lines, list(broken)))}
        rows.slipped = list(rows.reasons)
    return rows


def stem(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def _sheets(path: Path, file: str, settings: Settings) -> list[tuple[Sheet, Layout]]:
    """Every sheet that holds this kind. Notes and summaries are passed over, but not a sheet one column short."""
    kind, export = KINDS[file.partition("/")[0]], settings.export(file)
    attributes = settings.students.named if kind.name == "students" else ()
    found = [(s, find_layout(s.head, kind, export, attributes)) for s in open_sheets(path, export.encoding)]
    sheets = [(sheet, layout) for sheet, layout in found if layout]
    whole = [(sheet, layout) for sheet, layout in sheets if not layout.missing]
    for _, layout in sorted(sheets, key=lambda pair: len(pair[1].missing)):
        if layout.missing and (not whole or (len(layout.missing) == 1 and len(kind.required) > 2)):
            raise explain_missing(layout, kind)
    return whole


def _stacked(tables: list[Table], name: str) -> Column:
    parts = [t.columns[t.names.index(name)] if name in t.names else Column.constant("", len(t.lines)) for t in tables]
    return parts[0] if len(parts) == 1 else Column.of([part.to_arrow() for part in parts])
