"""Opens a file in whichever format it has."""

import csv
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
from python_calamine import CalamineError

from earlybell.reading import limits
from earlybell.reading.limits import Unreadable
from earlybell.reading.table import Sheet, Table
from earlybell.reading.text import TextSheet
from earlybell.reading.tidying import likeliest_header, tidy
from earlybell.reading.typed import ParquetSheet, workbook_sheets
from earlybell.refusal import Refusal


def first_table(path: Path, encoding: str | None = None) -> Table:
    with refusing(path.name):
        for sheet in open_sheets(path, encoding):
            if (header := likeliest_header(sheet.head)) is not None:
                table = tidy(sheet.read(header, range(len(sheet.head[header]))))
                kept = [(n, c) for n, c in zip(table.names, table.columns, strict=True) if n or not c.blank().all()]
                return replace(table, names=[name for name, _ in kept], columns=[column for _, column in kept])
        raise Unreadable("is empty.")


def open_sheets(path: Path, encoding: str | None = None) -> Sequence[Sheet]:
    """The format comes from the first bytes, since many an .xls is really text."""
    limits.enforce(path.stat().st_size, limits.FILE_BYTES, "bytes in a file")
    with path.open("rb") as stream:
        start = stream.read(64)
    sheets: Sequence[Sheet]
    if start.startswith(b"PAR1"):
        sheets = [ParquetSheet(path)]
    elif start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        sheets = workbook_sheets(path)
    elif start.lstrip(b"\xef\xbb\xbf \r\n").lower().startswith((b"%pdf", b"<!doctype", b"<html", b"<?xml", b"<table")):
        raise Unreadable("is a web page, XML or PDF, not a table. Export it, or save it again, as CSV or xlsx.")
    else:
        sheets = [TextSheet(path, packed=start.startswith(b"\x1f\x8b"), encoding=encoding)]
    limits.enforce(max((len(row) for sheet in sheets for row in sheet.head), default=0), limits.COLUMNS, "columns")
    return sheets


@contextmanager
def refusing(name: str) -> Iterator[None]:
    """Turn whatever stops a file from being read into a refusal that names it."""
    try:
        yield
    except Unreadable as error:
        raise Refusal(f"{name} {error}") from None
    except UnicodeError as error:
        found = getattr(error, "encoding", "one encoding")
        raise Refusal(f"{name} is not all {found} text. Save it as UTF-8, or set encoding under [reading].") from None
    except csv.Error:
        raise Refusal(f"{name} has a quote that is never closed. Close or remove it.") from None
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, CalamineError, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or error
        raise Refusal(
            f"{name} cannot be read ({cause}). Check that it opens without a password, or export it again as CSV."
        ) from None
