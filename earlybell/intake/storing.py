"""Writes a delivery's rows, and its rejected rows, as Parquet."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from earlybell.durable import atomically
from earlybell.intake.record import Delivery
from earlybell.intake.rows import Rows
from earlybell.reading.table import Column, Mask

ARROW_TYPES = {"date": pa.date32(), "double": pa.float64(), "integer": pa.int32(), "boolean": pa.bool_()}
ROW_GROUP = 2**19


def store(rows: Rows, keep: Mask, delivery: Delivery, folder: Path) -> Delivery:
    """Write the files, and return the delivery with what was found in it."""
    is_whole = bool(keep.all())
    columns = {name: column if is_whole else column.take(keep) for name, column in rows.columns.items()}
    lines = rows.lines if is_whole else rows.lines[keep]
    cells = {name: _typed(column, rows.kind.sql_type(name)) for name, column in columns.items()}
    cells["delivery"] = lambda part: pa.repeat(pa.scalar(delivery.number, pa.int32()), len(lines[part]))
    cells["file"] = lambda part: Column.constant(delivery.file, len(lines[part])).to_arrow()
    cells["line"] = lambda part: pa.array(lines[part], pa.int32())

    def group(start: int, size: int) -> pa.Table:
        return pa.table({name: cell(slice(start, start + size)) for name, cell in cells.items()})

    with (
        atomically(delivery.rows(folder)) as draft,
        pq.ParquetWriter(
            draft,
            group(0, 0).schema,
            store_schema=False,
            use_dictionary=[name for name in cells if name != "line"],
            column_encoding={"line": "DELTA_BINARY_PACKED"},
            write_statistics=[name for name in cells if name in ("term", "date", "delivery")],
        ) as writer,
    ):
        for start in range(0, len(lines), ROW_GROUP):
            writer.write_table(group(start, ROW_GROUP))
    if rows.reasons:
        with atomically(delivery.rejected(folder)) as draft:
            pq.write_table(_rejected(rows, columns, delivery), draft)
    return replace(
        delivery,
        layout=rows.preset.name if rows.preset else "",
        rows_read=len(rows),
        rows_loaded=len(rows) - len(rows.reasons),
        rows_rejected=len(rows.reasons),
        columns=list(columns),
        terms=sorted(columns["term"].texts) if "term" in columns else [""],
        scope=sorted(columns[rows.kind.scope].texts) if rows.kind.scope else [],
    )


def _typed(column: Column, sql_type: str) -> Callable[[slice], pa.Array]:
    """A function from a range of rows to their stored values."""
    is_blank = pc.equal(column.values, "")
    if sql_type in ARROW_TYPES:
        values = pc.if_else(is_blank, None, column.values).cast(ARROW_TYPES[sql_type])
        return lambda part: values.take(column.codes[part])
    blank = pc.index(is_blank, True).as_py()

    def text(part: slice) -> pa.Array:
        codes = column.codes[part]
        indices = pa.array(codes, pa.int32(), mask=codes == blank if blank >= 0 else None)
        return pa.DictionaryArray.from_arrays(indices, column.values, safe=False)

    return text


def _rejected(rows: Rows, loaded: dict[str, Column], delivery: Delivery) -> pa.Table:
    positions = np.array(sorted(rows.reasons))
    reasons = [(f"{rows.place(row)}: " if len(rows.sheets) > 1 else "") + rows.reasons[row] for row in positions]
    table = {
        "delivery": pa.repeat(pa.scalar(delivery.number, pa.int32()), len(positions)),
        "kind": pa.repeat(delivery.kind, len(positions)),
        "file": pa.repeat(delivery.file, len(positions)),
        "line": pa.array(rows.lines[positions], pa.int32()),
        "reason": pa.array(reasons),
    }
    slipped = pa.array(np.isin(positions, rows.slipped))
    for name in ("student_id", "term", "course_id", "date"):
        if name not in loaded:
            table[name] = pa.nulls(len(positions), pa.string())
            continue
        texts = rows.columns[name].values.take(rows.columns[name].codes[positions])
        # Where cells have slipped, this one may hold a name. It is kept only if sound rows have it too.
        doubtful = pc.and_not(slipped, pc.is_in(texts, loaded[name].values))
        table[name] = pc.if_else(pc.or_(doubtful, pc.equal(texts, "")), None, texts)
    return pa.table(table)
