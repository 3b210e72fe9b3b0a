"""Columns of text, each held as its distinct values and a code per row.

Exports repeat themselves, so cleaning and checking the distinct values costs a sliver of doing so row by row.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Integers = NDArray[np.signedinteger[Any]]
CODED_TEXT = pa.dictionary(pa.int32(), pa.string())
HEAD_ROWS = 100
# The line above and below a table that was copied from Markdown.
CODE_FENCE = r"^ *(?:`{3,}|~{3,}) ?[\w+-]*\s*$"


@dataclass(frozen=True)
class Column:
    """`values` are distinct and all in use. A blank is the empty string."""

    values: pa.StringArray
    codes: Integers

    @classmethod
    def of(cls, chunks: Sequence[pa.Array]) -> "Column":
        """From arrays of text, plain or dictionary-encoded."""
        coded = [c if c.type == CODED_TEXT else pc.fill_null(c, "").dictionary_encode() for c in chunks]
        whole = pa.chunked_array(coded, CODED_TEXT).combine_chunks()
        return cls(whole.dictionary, whole.indices.to_numpy())

    @classmethod
    def constant(cls, text: str, rows: int) -> "Column":
        return cls(pa.array([text] if rows else [], pa.string()), np.zeros(rows, np.int32))

    @property
    def texts(self) -> list[str]:
        texts: list[str] = self.values.to_pylist()
        return texts

    def __getitem__(self, row: int) -> str:
        return str(self.values[int(self.codes[row])].as_py())

    def to_arrow(self) -> pa.DictionaryArray:
        return pa.DictionaryArray.from_arrays(pa.array(self.codes, pa.int32()), self.values, safe=False)

    def narrowed(self) -> "Column":
        """With its codes in the smallest type that holds them. Most columns need a byte or two."""
        return Column(self.values, self.codes.astype(np.min_scalar_type(-len(self.values) - 1), copy=False))

    def recode(self, values: pa.Array | Sequence[str]) -> "Column":
        """Put a new value in the place of each distinct one. Those that become equal merge."""
        coded = pc.fill_null(pa.array(values, pa.string()), "").dictionary_encode()
        merged = len(coded.dictionary) < len(self.values)
        return Column(coded.dictionary, coded.indices.to_numpy()[self.codes] if merged else self.codes)

    def map(self, change: Callable[[str], str]) -> "Column":
        return self.recode([change(text) for text in self.texts])

    def where(self, chosen: pa.BooleanArray | Sequence[bool]) -> Mask:
        """The rows that hold a chosen value, given a flag for each distinct one."""
        flags: Mask = np.asarray(chosen, dtype=bool)
        return flags[self.codes] if flags.any() else np.zeros(len(self.codes), bool)

    def among(self, texts: Sequence[str]) -> Mask:
        return self.where(pc.is_in(self.values, pa.array(texts, pa.string())))

    def blank(self) -> Mask:
        return self.among([""])

    def take(self, rows: Mask | Integers) -> "Column":
        codes = self.codes[rows]
        used = np.zeros(len(self.values), bool)
        used[codes] = True
        if used.all():
            return Column(self.values, codes)
        return Column(self.values.filter(used), (np.cumsum(used, dtype=np.int32) - 1)[codes])

    def unless(self, rows: Mask, other: "Column") -> "Column":
        """This column, with the other's values on these rows."""
        both = Column.of([self.to_arrow(), other.to_arrow()])
        return both.take(np.arange(len(rows)) + rows * len(rows))


def combined_codes(columns: Sequence[Column]) -> Integers:
    """One integer per row, equal where the rows are equal in all these columns."""
    codes, size = columns[0].codes.astype(np.int64), len(columns[0].values)
    for column in columns[1:]:
        if size * len(column.values) >= 2**63:
            codes, distinct = pd.factorize(codes)
            size = len(distinct)
        codes *= len(column.values)
        codes += column.codes
        size *= len(column.values)
    return codes


@dataclass(frozen=True)
class Table:
    """The rows under a header. `lines` are their places in the file, and `broken` says why some cannot be trusted."""

    names: list[str]
    columns: list[Column]
    lines: Integers
    broken: dict[int, str] = field(default_factory=dict)

    def take(self, rows: Mask | Integers) -> "Table":
        return Table(self.names, [column.take(rows) for column in self.columns], self.lines[rows], self.broken)


class Sheet(Protocol):
    """A grid of cells whose header is yet to be found among the rows of `head`."""

    name: str
    head: list[list[str]]

    def read(self, header: int, places: Sequence[int]) -> Table:
        """The columns at these places, from the row after `head[header]`."""
