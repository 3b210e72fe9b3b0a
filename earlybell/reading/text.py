"""Delimited text, plain or gzipped."""

import csv
import gzip
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.csv

from earlybell.reading import limits
from earlybell.reading.limits import Unreadable
from earlybell.reading.table import CODE_FENCE, CODED_TEXT, HEAD_ROWS, Column, Integers, Table

if TYPE_CHECKING:
    from _csv import Reader

BLOCK = 16 * limits.MB
SEPARATORS = "\t;|,"
ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5hkscs", "cp932", "cp949"),
    *(f"cp{page}" for page in range(1250, 1258)),
]
Block = tuple[list[list[pa.Array]], Integers]

csv.field_size_limit(limits.LINE_CHARACTERS)


class TextSheet:
    name = ""

    def __init__(self, path: Path, *, packed: bool, encoding: str | None) -> None:
        self.path, self.packed = path, packed
        if packed:
            limit = limits.unpacked_limit(path.stat().st_size, limits.UNPACKED_TEXT_BYTES)
            with self._bytes() as stream:
                limits.enforce(stream.seek(limit + 1), limit, "bytes unpacked")
        self.encoding = encoding or self._encoding()
        with self._text() as text:
            lines = ["\n" if re.match(CODE_FENCE, line) else line for line in islice(_lines(text), 2 * HEAD_ROWS)]
        if any(line.count("\0") > 1 and line.strip("\0") for line in lines):
            raise Unreadable("is not text, a spreadsheet or Parquet. Export it as CSV, or take it out of the inbox.")
        self.separator = _separator(lines)
        self.head = list(islice(self._parse(iter(lines)), HEAD_ROWS))

    def read(self, header: int, places: Sequence[int]) -> Table:
        names, broken, blocks = self.head[header], dict[int, str](), list[Block]()
        with self._text() as text:
            above = self._parse(_lines(text))
            line = max(above.line_num for _ in islice(above, header + 1))
            while block := text.read(BLOCK):
                block += next(_lines(text), "")
                if parsed := self._regular(block, len(names), places, line):
                    line += len(parsed[1])
                else:
                    parsed, line = self._irregular(block, text, len(names), places, line, broken)
                blocks.append(parsed)
                limits.enforce(line, limits.ROWS, "rows")
        columns = []
        for place in range(len(places)):
            columns.append(Column.of([chunk for cells, _ in blocks for chunk in cells[place]]))
            for cells, _ in blocks:
                cells[place].clear()
        lines = np.concatenate([np.zeros(0, np.int32), *(lines for _, lines in blocks)])
        return Table([names[place] for place in places], columns, lines, broken)

    def _regular(self, block: str, width: int, places: Sequence[int], line: int) -> Block | None:
        """Parse at Arrow's speed a block in which every line is one whole row, or return None."""
        if (
            self.separator == " "
            or block[block.rfind("\n", 0, -1) + 1 :].count('"') % 2
            or f'{self.separator} "' in block
        ):
            return None
        names, data = [str(place) for place in range(width)], block.encode()
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(data),
                pyarrow.csv.ReadOptions(column_names=names, block_size=4 * limits.MB),
                pyarrow.csv.ParseOptions(delimiter=self.separator, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(names, CODED_TEXT),
                    include_columns=[names[place] for place in places],
                    check_utf8=False,
                ),
            )
        except pa.ArrowInvalid:
            return None
        step = limits.LINE_CHARACTERS // 2
        has_long_line = any(data.find(b"\n", at, at + step) < 0 for at in range(0, len(data) - step, step))
        line_ends = np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n"))
        if has_long_line or len(table) != line_ends + (not block.endswith("\n")):
            return None
        return [column.chunks for column in table.columns], np.arange(len(table), dtype=np.int32) + line + 1

    def _irregular(
        self, block: str, rest: IO[str], width: int, places: Sequence[int], line: int, broken: dict[int, str]
    ) -> tuple[Block, int]:
        """Parse row by row a block with short rows, long rows or line breaks in cells. Its last may run into `rest`."""
        last, shortest = line + block.count("\n") + (not block.endswith("\n")), width
        cells, lines, held = [list[str]() for _ in places], list[int](), list[str]()
        for row in self._parse(_holding(chain(_lines(io.StringIO(block)), _lines(rest)), held)):
            if len(held) > 1 or (row and row[-1].endswith("\n")):
                self._check_quotes(held, line + 1)
            if any(cell.strip() for cell in row[width:]):
                broken[line + 1] = f"has {len(row)} cells under {width} headers; a value with a separator needs quotes"
            elif lines and 1 < len(row) < shortest and not held[-1].endswith("\n"):
                broken[line + 1] = f"ends the file after {len(row)} of {width} cells, so the file may be cut short"
            # Some programs leave out the empty cells that end a row, so a short row alone proves nothing.
            shortest = min(shortest, len(row)) if len(row) > 1 else shortest
            row += [""] * (width - len(row))
            for column, place in zip(cells, places, strict=True):
                column.append(row[place])
            lines.append(line + 1)
            line += len(held)
            held.clear()
            if line >= last:
                break
        return ([[pa.array(c, pa.string()).dictionary_encode()] for c in cells], np.array(lines, np.int32)), line

    def _check_quotes(self, lines: list[str], line: int) -> None:
        """A quote that is never closed would swallow the rows below it."""
        try:
            next(self._parse(iter(lines), strict=True))
        except csv.Error:
            raise Unreadable(f"has a quote on line {line} that is never closed. Close or remove it.") from None

    def _parse(self, lines: Iterator[str], *, strict: bool = False) -> "Reader":
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)

    def _bytes(self) -> IO[bytes]:
        return cast(IO[bytes], gzip.open(self.path)) if self.packed else self.path.open("rb")

    def _text(self) -> IO[str]:
        return io.TextIOWrapper(self._bytes(), "utf-8-sig" if self.encoding in ("ascii", "utf-8") else self.encoding)

    def _encoding(self) -> str:
        """Only lines beyond ASCII say anything about the encoding, and the first may be far down."""
        with self._bytes() as stream:
            sample = b""
            while len(sample) < 20_000 and (block := stream.read(limits.MB)):
                if b"\0" in block:
                    sample = sample or block
                    break
                if not block.isascii():
                    lines = re.split(rb"[\r\n]", block + stream.readline(limits.LINE_CHARACTERS))
                    sample += b"".join(line + b"\n" for line in lines if not line.isascii())
        return chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)["encoding"] or "utf-8"


def _lines(text: IO[str]) -> Iterator[str]:
    while line := text.readline(limits.LINE_CHARACTERS + 1):
        limits.enforce(len(line), limits.LINE_CHARACTERS, "characters on a line")
        yield line


def _holding(lines: Iterator[str], held: list[str]) -> Iterator[str]:
    for line in lines:
        held.append(line)
        yield line


def _separator(lines: list[str]) -> str:
    """The separator that gives the most rows of one width. Commas, common in names and numbers, lose ties."""

    def widths(separator: str) -> Counter[int]:
        return Counter(len(row) for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) if row)

    def evidence(separator: str) -> int:
        return max((rows * min(width - 1, 2) for width, rows in widths(separator).items()), default=0)

    best = max(SEPARATORS, key=evidence)
    if evidence(best):
        return best
    return " " if len(lines) > 1 and len(widths(" ")) == 1 and evidence(" ") else ","
