"""Files whose cells have types: spreadsheets and Parquet. Each cell becomes the text that a CSV would hold."""

import zipfile
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from python_calamine import CalamineSheet, CalamineWorkbook, MergedCellsNotSupported, SheetTypeEnum, SheetVisibleEnum

from earlybell.reading import limits
from earlybell.reading.limits import Unreadable
from earlybell.reading.table import HEAD_ROWS, Column, Table

# A spreadsheet keeps 15 digits. A longer number has lost some, and is written so that the checks on ids see it.
EXACT_BELOW = 1e15


def cell_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return "" if cell != cell else f"{cell:.15g}" if abs(cell) < EXACT_BELOW else f"{cell:.14E}"
    if isinstance(cell, datetime):
        return cell.isoformat(" ", "seconds")
    return "" if cell is None else str(cell)


class WorkbookSheet:
    def __init__(self, sheet: CalamineSheet) -> None:
        self.name, self.sheet = sheet.name, sheet
        limits.enforce((sheet.end or (0, 0))[1] + 1, limits.COLUMNS, "columns")
        self.head = [list(map(cell_text, row)) for row in sheet.to_python(skip_empty_area=False, nrows=HEAD_ROWS)]

    def read(self, header: int, places: Sequence[int]) -> Table:
        # A formula's #REF! must reach the checks, since as a blank it would pass for a course in progress.
        rows: list[list[Any]] = self.sheet.to_python(skip_empty_area=False, preserve_errors=True)
        # An id merged down a student's rows is stored only in the first.
        for (top, left), (bottom, _) in self._merged():
            for row in rows[top + 1 : bottom + 1] if top > header and rows and left < len(rows[0]) else ():
                row[left] = rows[top][left]
        rows = rows[header + 1 :]
        columns = [Column.of([pa.array([cell_text(row[place]) for row in rows], pa.string())]) for place in places]
        lines = np.arange(len(rows), dtype=np.int32) + header + 2
        return Table([self.head[header][place] for place in places], columns, lines)

    def _merged(self) -> list[tuple[tuple[int, int], tuple[int, int]]]:
        try:
            return self.sheet.merged_cell_ranges
        except MergedCellsNotSupported:
            return []


def workbook_sheets(path: Path) -> list[WorkbookSheet]:
    """The visible worksheets."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            parts = archive.infolist()
        limit = limits.unpacked_limit(path.stat().st_size, limits.UNPACKED_WORKBOOK_BYTES)
        limits.enforce(sum(part.file_size for part in parts), limit, "bytes unpacked")
        if not any(part.filename.startswith(("xl/", "content.xml")) for part in parts):
            raise Unreadable("is a zip archive or a document, not a spreadsheet. Put the exports themselves here.")
    with path.open("rb") as stream:
        workbook = CalamineWorkbook.from_filelike(stream)
    return [
        WorkbookSheet(workbook.get_sheet_by_name(sheet.name, load_merged_cells=True))
        for sheet in workbook.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]


class ParquetSheet:
    name = ""

    def __init__(self, path: Path) -> None:
        self.path = path
        with pq.ParquetFile(path) as file:
            self.head = [list(file.schema_arrow.names)]
            groups = [file.metadata.row_group(group) for group in range(file.num_row_groups)]
        limits.enforce(sum(group.num_rows for group in groups), limits.ROWS, "rows")
        limits.enforce(sum(group.total_byte_size for group in groups), limits.UNPACKED_TEXT_BYTES, "bytes unpacked")

    def read(self, header: int, places: Sequence[int]) -> Table:
        """Lines count as in a CSV of the same table: the first row is line 2."""
        names = [self.head[header][place] for place in places]
        with pq.ParquetFile(self.path) as file:
            columns = [_as_text(file.read([name]).column(0)) for name in names]
            return Table(names, columns, np.arange(file.metadata.num_rows, dtype=np.int32) + 2)


def _as_text(cells: pa.ChunkedArray) -> Column:
    if pa.types.is_dictionary(cells.type):
        cells = cells.cast(cells.type.value_type)
    if pa.types.is_nested(cells.type):
        return Column.of([pa.array(map(cell_text, cells.to_pylist()), pa.string())])
    if pa.types.is_floating(cells.type):
        # By way of text, so that a 32-bit 3.7 stays 3.7.
        column = Column.of(pc.cast(cells, pa.string()).chunks)
        return column.map(lambda text: text and cell_text(float(text)))
    return Column.of(pc.cast(cells, pa.string()).chunks)
