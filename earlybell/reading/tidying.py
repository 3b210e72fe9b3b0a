"""Finds the table inside a report: its header, and its rows without the padding, rules, totals and footers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from earlybell.reading.table import CODE_FENCE, Column, Mask, Table

INVISIBLE = r"[\x{feff}\x{200b}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2060}\x{ad}\x00\x1a]|\x1b\[[0-9;]*m"
# A spreadsheet runs a cell that starts so. Files that we write put an apostrophe before it, which `tidy` takes off.
FORMULA_START = r"^([=+\-@\t\r])"
NULLS = pa.array(["NULL", "null", "(null)", "\\N", "nan", "NaN", "NaT", "<NA>", "#N/A"])
# A row right under the header may give units, such as (hours), or be Markdown's rule.
UNIT = r"|:?-+:?|%|\(.*\)|\[.*\]"
TOTAL = (
    r"(?i)^(?:(?:\S+ )?(?:sub-?)?totals?|gesamt(?:summe|ergebnis)?|totale|totaal|итого|всего|合计|总计|小计|共计?)"
    r"(?: ?[:：].*| ?\(?\d.*| (?:for|of|students|rows|records|credits|general|général)\b.*)?$"
    r"|^(?:sum|summe|ergebnis|average|mean|count|平均)(?: ?[:：].*)?$"
    r"|^\(?\d+ (?:rows?|records?)\b|^page \d|^[-=_+ ]{3,}$|^end of (?:report|file)"
)
# Words, as opposed to a code with a space in it such as MATH 101.
PHRASE = r"^[#*]|[:：]|\S+ \S+ \S|^\D+ \D+$|\w{4} \d+[-/.]\d+[-/.]\d"


def plain(name: str) -> str:
    """A header without its letter case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def likeliest_header(head: Sequence[Sequence[str]]) -> int | None:
    """The first row that reaches as far right as the rows of data, and is mostly filled. Titles above it are not."""
    filled = [[place for place, cell in enumerate(row, 1) if cell.strip()] for row in head]
    reaches = Counter(places[-1] for places in filled if places)
    reach = max(reaches, key=lambda width: reaches[width] * width**2, default=0)
    fitting = (row for row, places in enumerate(filled) if len(places) > reach / 2 and places[-1] >= reach)
    return next(fitting, next((row for row, places in enumerate(filled) if places), None))


def tidy(table: Table, keys: Sequence[int] = ()) -> Table:
    """Clean every cell, and leave out the rows that are not data. `keys` are the columns that data always fills."""
    table = Table([name.strip() for name in table.names], list(map(_clean, table.columns)), table.lines, table.broken)
    blanks = [column.blank() for column in table.columns]
    furniture = np.logical_and.reduce(blanks) | _totals(table, blanks, keys) | _repeated_headers(table)
    furniture |= _code_fences(table, blanks)
    _mark_footers(table, blanks, furniture)
    if len(furniture) and len(blanks) > 1:
        furniture[0] |= all(re.fullmatch(UNIT, column[0]) for column in table.columns)
    return table.take(~furniture) if furniture.any() else table


def _clean(column: Column) -> Column:
    text = column.values
    if not pc.all(pc.ascii_is_printable(text)).as_py():
        text = pc.replace_substring_regex(pc.utf8_normalize(text, "NFC"), INVISIBLE, "")
        text = pc.replace_substring_regex(text, r"[\pZ\s]+", " ")
    text = pc.utf8_trim_whitespace(text)
    if pc.any(pc.or_(pc.starts_with(text, "="), pc.starts_with(text, "'"))).as_py():
        # ="0429" and '0429 are how exports keep a spreadsheet from dropping the zero.
        text = pc.replace_substring_regex(text, r"""^(?:="(.*)"|'([\d=+@-][^']*))$""", r"\1\2")
    return column.recode(pc.if_else(pc.is_in(text, NULLS), "", text))


def _totals(table: Table, blanks: list[Mask], keys: Sequence[int]) -> Mask:
    """Rows whose first filled cell is a label such as Total, or a rule. A full row is data, whatever it is called."""
    totals, first = np.zeros(len(table.lines), bool), np.ones(len(table.lines), bool)
    for column, blank in zip(table.columns, blanks, strict=True):
        totals |= first & column.where(pc.match_substring_regex(column.values, TOTAL))
        first &= blank
        if not first.any():
            break
    if not totals.any() or len(blanks) == 1:
        return totals
    if keys:
        labelled = table.columns[keys[0]].where(pc.match_substring_regex(table.columns[keys[0]].values, TOTAL))
        lacks_a_key: Mask = np.logical_or.reduce([labelled, *(blanks[key] for key in keys)])
        return totals & lacks_a_key
    rules = table.columns[-1].where(pc.match_substring_regex(table.columns[-1].values, r"^[-=_+ ]{2,}$"))
    # Blanks in a column that is blank throughout say nothing.
    gaps: Mask = np.logical_or.reduce([rules, *(blank for blank in blanks if not blank.all())])
    return totals & gaps


def _code_fences(table: Table, blanks: list[Mask]) -> Mask:
    fences = np.zeros(len(table.lines), bool)
    for column in table.columns:
        fences |= column.where(pc.match_substring_regex(column.values, CODE_FENCE))
    rows = np.flatnonzero(fences)
    fences[rows] = np.sum([~blank[rows] for blank in blanks], axis=0) == 1
    return fences


def _repeated_headers(table: Table) -> Mask:
    repeated = np.ones(len(table.lines), bool)
    for name, column in zip(table.names, table.columns, strict=True):
        repeated &= column.among([name])
        if not repeated.any():
            break
    return repeated


def _mark_footers(table: Table, blanks: list[Mask], furniture: Mask) -> None:
    """Phrases that stand alone under the last row, such as "Printed on 3 May"."""
    for row in range(len(furniture) - 1, max(len(furniture) - 50, -1), -1):
        filled = [column[row] for column, blank in zip(table.columns, blanks, strict=True) if not blank[row]]
        is_phrase = len(blanks) > 1 and len(filled) == 1 and re.search(PHRASE, filled[0])
        if not (furniture[row] or is_phrase):
            return
        furniture[row] = True
