"""Turns a file's bytes into a table of text. Nothing here knows what the columns mean."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from earlybell.reading.table import Table


def read_table(path: Path, encoding: str | None = None) -> "Table":
    """Every column of the file's first table. Arrow loads only now, as every run imports `limits`."""
    from earlybell.reading.files import first_table

    return first_table(path, encoding)
