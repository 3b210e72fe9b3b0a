"""A user's table, with each column read as numbers or as text."""

import difflib
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from earlybell.reading import read_table
from earlybell.reading.limits import Unreadable
from earlybell.reading.numbers import PLACEHOLDERS, parse_numbers
from earlybell.reading.table import Column
from earlybell.reading.tidying import plain
from earlybell.refusal import Refusal

MOST_CELLS = 200_000_000
MOST_COLUMNS = 1000
# A column is still one of numbers with up to this share of words in it, such as "absent".
STRAY_WORDS = 0.1
SURE_DECIMAL = re.compile(r"[+-]?\d+([.,])(?:\d{1,2}|\d{4,})")


@dataclass
class Source:
    name: str
    columns: dict[str, Column]
    lines: NDArray[np.integer]
    decimal: str | None
    notes: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path, encoding: str | None, decimal: str | None) -> "Source":
        try:
            table = read_table(path, encoding)
        except LookupError:
            raise Refusal(f"--encoding {encoding} is not an encoding. Try utf-8, cp1252 or gb18030.") from None
        except Refusal as refusal:
            raise Refusal(str(refusal).replace("set encoding under [reading]", "give --encoding")) from None
        if broken := sorted(set(table.broken) & set(table.lines.tolist()))[:5] if table.broken else []:
            raise Refusal(*(f"{path.name}, line {line}: {table.broken[line]}" for line in broken))
        if not len(table.lines):
            raise Refusal(f"{path.name} has a header but no rows.")
        if len(table.names) > MOST_COLUMNS or len(table.names) * len(table.lines) > MOST_CELLS:
            raise Refusal(f"{path.name} is past the limit of {MOST_COLUMNS:,} columns or {MOST_CELLS:,} cells.")
        named = [
            (name or f"column {place}", column)
            for place, (name, column) in enumerate(zip(table.names, table.columns, strict=True), start=1)
        ]
        if twice := [name for name, count in Counter(name for name, _ in named).items() if count > 1]:
            raise Refusal(f"{path.name} has two columns named {twice[0]}. Rename one.")
        # 1.234 is read as the rest of the file writes its decimals.
        texts = (text for _, column in named for text in column.values[:200].to_pylist())
        marks = {sure[1] for text in texts if (sure := SURE_DECIMAL.fullmatch(text))}
        return cls(path.name, dict(named), table.lines, decimal or (marks.pop() if len(marks) == 1 else None))

    def match(self, wanted: str) -> str | None:
        """A column's name as the file spells it, whatever the letter case and spacing."""
        alike = [name for name in self.columns if plain(name) == plain(wanted)]
        return wanted if wanted in self.columns else alike[0] if len(alike) == 1 else None

    def find(self, wanted: str, role: str) -> str:
        if name := self.match(wanted):
            return name
        close = difflib.get_close_matches(wanted, self.columns, n=1)
        some = ", ".join(list(self.columns)[:30]) + ", …" * (len(self.columns) > 30)
        hint = f"Did you mean {close[0]}?" if close else f"Its columns are {some}."
        raise Refusal(f"{self.name} has no column {wanted}, which {role}. {hint}")

    def text(self, name: str) -> "pd.Series[str]":
        column = self.columns[name]
        values = pd.Series(column.values, dtype="str")
        return values.mask(values == "").take(column.codes).reset_index(drop=True)

    def numbers(self, name: str, tolerated: float = 0) -> "pd.Series[float]":
        """Refuses a column with more than the `tolerated` share of words."""
        values, words = self._parse(name)
        if _share_of_words(values, words) > tolerated:
            row = int(words.argmax())
            raise Refusal(
                f"{self.name}, line {self.lines[row]}: {name} is {self.columns[name][row]!r}, which is not a number. "
                "The column must hold numbers, and blanks where there is none."
            )
        return self._with_gaps(name, values, words)

    def typed(self, name: str) -> "pd.Series[float] | pd.Series[str]":
        """Numbers if it holds them. Codes such as 0429 stay text."""
        sample = self.columns[name].values[:500].to_pylist()
        if len(sample) == 500 and sum(bool(re.fullmatch(r"[\d\W]+([eE].\d+)?", text)) for text in sample) < 50:
            return self.text(name)
        if any(re.fullmatch(r"0\d{2,}", text) for text in sample):
            return self.text(name)
        values, words = self._parse(name)
        if _share_of_words(values, words) > STRAY_WORDS:
            return self.text(name)
        return self._with_gaps(name, values, words)

    def _parse(self, name: str) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Each row's number, and whether it holds a word instead."""
        column = self.columns[name]
        # A column of measurements has a value per row, so those that can be read in only one way are read in bulk.
        mark, places = (self.decimal, r"\d+") if self.decimal else (".", r"(\d{1,2}|\d{4,})")
        is_plain = pc.match_substring_regex(column.values, rf"^-?\d{{1,30}}([{mark}]{places})?$")
        parsed, rest = np.full(len(column.values), np.nan), ~np.asarray(is_plain, dtype=bool)
        parsed[~rest] = pc.replace_substring(column.values.filter(is_plain), mark, ".").cast("double")
        texts = column.values.filter(rest).to_pylist()
        try:
            parsed[rest] = np.array(parse_numbers(texts, self.decimal), dtype=float)
        except Unreadable as error:
            cause = str(error).partition(" Set ")[0]
            raise Refusal(f"{self.name}: {name} {cause} Give --decimal , or --decimal . to settle it.") from None
        words = np.isnan(parsed)
        words[words] = [text.upper() not in PLACEHOLDERS for text in column.values.filter(words).to_pylist()]
        return parsed[column.codes], words[column.codes]

    def _with_gaps(self, name: str, values: NDArray[np.float64], words: NDArray[np.bool_]) -> "pd.Series[float]":
        if words.any():
            first = self.lines[words.argmax()]
            self.notes.append(f"{name} has words among its numbers, first on line {first}. They count as blank.")
        return pd.Series(values)


def _share_of_words(values: NDArray[np.float64], words: NDArray[np.bool_]) -> float:
    return float(words.sum() / max(words.sum() + (~np.isnan(values)).sum(), 1))
