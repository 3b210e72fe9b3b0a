"""A spreadsheet of each reader's students and warnings, in which text is never a formula, a link or a number."""

import io
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

from xlsxwriter import Workbook

from earlybell.report.source import WORDS, Row, Source

# Each column's heading and width. student_id and warning_id are named as the follow_ups export wants them.
COLUMNS = {
    "student_id": ("student_id", 14),
    "display": ("Student", 24),
    "level": ("Level", 9),
    "basis": ("Basis", 14),
    "kind": ("Warning", 22),
    "course_id": ("Course", 12),
    "section": ("Section", 9),
    "title": ("Course title", 28),
    "term": ("Term", 10),
    "probability": ("Predicted risk", 15),
    "reasons": ("Reasons", 80),
    "what_changed": ("What changed", 36),
    "change": ("Change", 14),
    "next_step": ("Next step", 36),
    "program": ("Programme", 20),
    "adviser": ("Adviser", 20),
    "follow_up": ("Last follow-up", 16),
    "followed_up_on": ("Followed up on", 16),
    "first_raised_on": ("Since", 12),
    "warning_id": ("warning_id", 19),
}
WORDED = {"kind": WORDS["kinds"], "change": WORDS["changes"]}
FILLS = {"red": "#f8c9c4", "orange": "#ffddb8", "yellow": "#fff3b0"}
NUMBER_FORMATS = {str: "@", float: "0%", date: "yyyy-mm-dd"}


def spreadsheets(source: Source) -> Callable[[str], bytes]:
    """Return the function that makes a reader's workbook."""
    [today] = source.rows("from today")
    titles = ["Warnings"] if source.audience == "instructor" else ["Caseload", "Warnings"]
    sheets = {title: source.by_reader(f"from {title}_sheet") for title in titles}
    columns = {title: source.connection.sql(f"from {title}_sheet").columns[1:] for title in titles}
    about = [
        f"Earlybell's warnings as of {today['as_of']}{', on simulated data' * source.is_simulated}.",
        "Confidential: this file holds student records.",
        "Only academic standing is on record. Any other warning is a reason for a conversation, never for a decision.",
    ]

    def workbook(reader: str) -> bytes:
        content = io.BytesIO()
        # In memory, since its temporary files would hold students outside the export's folder.
        with Workbook(content, {"in_memory": True}) as book:
            for title in titles:
                _add_sheet(book, title, columns[title], sheets[title][reader])
            book.add_worksheet("About").write_column(0, 0, about)
        return content.getvalue()

    return workbook


def _add_sheet(book: Any, title: str, names: list[str], rows: list[Row]) -> None:
    sheet = book.add_worksheet(title)
    cell = {"valign": "top", "text_wrap": True}
    formats: Mapping[Any, Any] = {
        **{kind: book.add_format(cell | {"num_format": code}) for kind, code in NUMBER_FORMATS.items()},
        **{level: book.add_format(cell | {"bg_color": fill}) for level, fill in FILLS.items()},
    }
    heading = book.add_format({"bold": True, "bottom": 1})
    for column, name in enumerate(names):
        sheet.write_string(0, column, COLUMNS[name][0], heading)
        sheet.set_column(column, column, COLUMNS[name][1])
        for line, row in enumerate(rows, 1):
            value = WORDED.get(name, {}).get(row[name], row[name])
            if value is not None:
                write = sheet.write_string if isinstance(value, str) else sheet.write
                write(line, column, value, formats[value if name == "level" else type(value)])
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(rows), len(names) - 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)
