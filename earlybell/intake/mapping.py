"""Makes our columns out of a table's, as its layout says."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from earlybell.intake.kinds import Kind
from earlybell.intake.layouts import FILE_NAME, WIDE_COLUMNS, Layout
from earlybell.reading.limits import Unreadable
from earlybell.reading.numbers import PLACEHOLDERS
from earlybell.reading.table import Column, Sheet, Table, combined_codes
from earlybell.reading.tidying import PHRASE, plain, tidy
from earlybell.settings.exports import PLACEHOLDER, Export, Source


def read_columns(sheet: Sheet, layout: Layout, kind: Kind, export: Export, stem: str) -> Table:
    """Read only what the layout uses, and the first column, where reports label their totals."""
    places = sorted({0, *layout.places()})
    if export.wide or len(places) == 1:
        places = list(range(len(layout.headers)))
    names = [plain(layout.headers[place]) for place in places]
    headers = [plain(header) for name in kind.identifying for header in layout.sources[name].headers]
    table = tidy(sheet.read(layout.row, places), [names.index(header) for header in headers if header in names])
    if export.wide:
        table = _lengthen(table, layout.used | {plain(header) for header in export.not_courses})

    def column(header: str) -> Column:
        found = [c for name, c in zip(table.names, table.columns, strict=True) if plain(name) == plain(header)]
        if any(not other.to_arrow().equals(found[0].to_arrow()) for other in found[1:]):
            raise Unreadable(f"has {len(found)} different columns called {header}. Remove or rename all but one.")
        return found[0] if found or header != FILE_NAME else Column.constant(stem, len(table.lines))

    columns = [_derive(source, column, len(table.lines)) for source in layout.sources.values()]
    table = Table(list(layout.sources), columns, table.lines, table.broken)
    if layout.preset.nobody:
        nobody = [columns[table.names.index(name)].among(ids) for name, ids in layout.preset.nobody.items()]
        table = table.take(~np.logical_or.reduce(nobody))
    return _without_asides(table, kind)


def _without_asides(table: Table, kind: Kind) -> Table:
    """Leave out headings and sums under any label or none: rows with numbers at most, and at most words for a key."""
    first, *others = (table.columns[table.names.index(name)] for name in kind.identifying)
    if not others or not (asides := np.logical_and.reduce([column.blank() for column in others])).any():
        return table
    is_label = first.where([not text or bool(re.search(PHRASE, text)) for text in first.texts])
    is_label[-1] |= first[-1].isalpha() and first.among([first[-1]]).sum() == 1 and len(is_label) > 1
    for column in (column for column in table.columns if column is not first):
        asides &= column.where(pc.match_substring_regex(column.values, r"^[\d.,% ]*$"))
    return table.take(~(asides & is_label))


def _derive(source: Source, column: Callable[[str], Column], rows: int) -> Column:
    if source.column is None:
        return Column.constant(source.value or "", rows)
    parts = [column(header) for header in source.headers]
    derived = _fill(source.column, parts) if PLACEHOLDER.search(source.column) else parts[0]
    if source.pattern:
        pattern = re.compile(source.pattern)
        derived = derived.map(lambda text: (match[1] or "") if (match := pattern.search(text)) else "")
    if source.values:
        values = {theirs.casefold(): ours for theirs, ours in source.values.items()}
        derived = derived.map(lambda text: values.get(text.casefold(), text and values.get("*", text)))
    if source.spread and len(derived.values) == 2 and "" in derived.texts:
        derived = Column.constant(max(derived.texts), rows)
    if source.otherwise and (blank := derived.blank()).any():
        derived = derived.unless(blank, _derive(source.otherwise, column, rows))
    return derived


def _fill(template: str, parts: list[Column]) -> Column:
    """Fill a template once for each distinct combination. Where a part is blank, so is the whole."""
    codes, distinct = pd.factorize(combined_codes(parts))
    examples = np.zeros(len(distinct), np.int64)
    examples[codes] = np.arange(len(codes))
    cells = [pc.if_else(pc.equal(p.values, ""), None, p.values).take(p.codes[examples]) for p in parts]
    # A spreadsheet or a data frame turns the 101 of MATH 101 into 101.0.
    cells = [pc.replace_substring_regex(part, r"^(\d+)\.0$", r"\1") for part in cells]
    between = PLACEHOLDER.split(template)[::2]
    pieces = [piece for pair in zip(between, cells, strict=False) for piece in pair]
    filled = Column.of([pc.binary_join_element_wise(*pieces, between[-1], "")])
    return Column(filled.values, filled.codes[codes])


def _lengthen(table: Table, not_courses: set[str]) -> Table:
    """Turn a column per course into a row per grade. An empty cell is a course not taken."""
    is_course = [bool(plain(name)) and plain(name) not in not_courses for name in table.names]
    courses = [(name, column) for name, column, flag in zip(table.names, table.columns, is_course, strict=True) if flag]
    taken = [np.flatnonzero(~column.among(list(PLACEHOLDERS))) for _, column in courses]
    rows = np.concatenate([np.zeros(0, np.int64), *taken])
    course_ids = Column.of([pa.repeat(name, len(at)) for (name, _), at in zip(courses, taken, strict=True)])
    grades = Column.of([column.take(at).to_arrow() for (_, column), at in zip(courses, taken, strict=True)])
    kept = [place for place, flag in enumerate(is_course) if not flag]
    long = Table(
        [*(table.names[place] for place in kept), *WIDE_COLUMNS],
        [*(table.columns[place].take(rows) for place in kept), course_ids, grades],
        table.lines[rows],
        table.broken,
    )
    return long.take(np.argsort(rows, kind="stable"))
