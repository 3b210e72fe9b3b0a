"""A new folder with a spreadsheet and a report for each adviser, programme or instructor, or with the summary."""

import re
import tempfile
import unicodedata
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import duckdb

from earlybell.refusal import Refusal
from earlybell.report.files import write_private
from earlybell.report.pages import reports
from earlybell.report.source import Audience, Source, opened
from earlybell.report.spreadsheet import spreadsheets

SOURCES = {"adviser": "students", "program": "students or grades", "instructor": "registrations"}
# At up to four bytes a letter, this keeps a name within every file system's limit.
LONGEST_NAME = 50


def export(warehouse: Path, audience: Audience, out: Path | None) -> tuple[Path, list[str]]:
    """Return the folder and its files' names. Files appear once all are written, and never replace others."""
    try:
        with opened(warehouse, audience) as source:
            _check_readers(source)
            folder = (out or _default_folder(source, warehouse.parent / "export")).resolve()
            return folder, _write(source, folder)
    except (duckdb.IOException, duckdb.CatalogException, duckdb.BinderException) as error:
        raise Refusal(f"{warehouse} cannot be read: {error}", "Publish it again with `earlybell run`.") from None
    except OSError as error:
        raise Refusal(f"The export cannot be written: {error}. Name another folder with --out.") from None


def _check_readers(source: Source) -> None:
    if source.audience != "summary" and not source.rows("from readers where reader != '' limit 1"):
        raise Refusal(
            f"No current student has a value for {source.audience}. "
            f"Deliver that column in the {SOURCES[source.audience]} export, and run again."
        )


def _default_folder(source: Source, parent: Path) -> Path:
    name = f"{source.rows('from today')[0]['as_of']}-{source.audience}"
    return next(folder for other in _variants(name) if not (folder := parent / other).exists())


def _write(source: Source, folder: Path) -> list[str]:
    # Old files among the new would send a student's record to a former adviser.
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Refusal(f"{folder} already holds something. Name a new or empty folder with --out.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".") as scratch:
        for name, content in _files(source):
            write_private(Path(scratch) / name, content)
        names = sorted(path.name for path in Path(scratch).iterdir())
        for name in names:
            (Path(scratch) / name).replace(folder / name)
    return names


def _files(source: Source) -> Iterator[tuple[str, bytes]]:
    if source.audience == "summary":
        yield from (("summary.html", page.encode()) for _, page in reports(source))
        return
    workbook, taken = spreadsheets(source), set()
    for reader, page in reports(source):
        slug = re.sub(r"\W+", "-", unicodedata.normalize("NFKC", reader)).strip("-")[:LONGEST_NAME]
        wanted = f"{source.audience}-{slug or 'unnamed'}" if reader else f"no-{source.audience}"
        # Some file systems do not tell letter cases apart.
        name = next(name for name in _variants(wanted) if name.casefold() not in taken)
        taken.add(name.casefold())
        yield f"{name}.html", page.encode()
        yield f"{name}.xlsx", workbook(reader)


def _variants(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}~{number}" for number in count(2))
