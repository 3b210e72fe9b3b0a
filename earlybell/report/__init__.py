"""The report for people, made from the published warehouse alone."""

from pathlib import Path

from earlybell.report.files import write_private
from earlybell.report.pages import reports
from earlybell.report.source import opened


def write_report(warehouse: Path, folder: Path) -> None:
    """Write the whole university's report as `folder`/index.html."""
    with opened(warehouse, "university") as source:
        [(_, page)] = reports(source)
    write_private(folder / "index.html", page.encode())
