"""A report for each reader: one file that loads nothing, and runs no script but its own."""

import base64
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from earlybell.report.formats import HERE, templates
from earlybell.report.packing import pack, shared_packs, student_packs
from earlybell.report.source import WORDS, Source

SCRIPTS = ("elements", "packs", "charts", "table", "caseload", "student", "record", "predictions", "courses", "router")
TITLES = {
    "overview": "Overview",
    "caseload": "Caseload",
    "courses": "Courses",
    "segments": "Segments",
    "models": "Models",
    "fairness": "Fairness",
    "quality": "Data quality",
}
PAGES = {
    "university": list(TITLES),
    "summary": [page for page in TITLES if page != "caseload"],
    "adviser": ["overview", "caseload", "models"],
    "program": ["overview", "caseload", "models"],
    "instructor": ["overview", "caseload"],
}


def reports(source: Source) -> Iterator[tuple[str, str]]:
    """Each reader with their report. The university's report and the summary have one reader, named ''."""
    audience, pages = source.audience, templates(HERE / "templates")
    is_whole = audience in ("university", "summary")
    script = "\n".join((HERE / "assets" / f"{name}.js").read_text(encoding="utf-8") for name in SCRIPTS)
    # Instructors are many, and their pages have no chart, so they are spared the library's two megabytes.
    library = _chart_library() if audience != "instructor" else None
    [today] = source.rows("from today")
    shared: dict[str, object] = {
        "audience": audience,
        "is_whole": is_whole,
        "is_simulated": source.is_simulated,
        "today": today,
        "words": WORDS,
        "terms": source.rows("from terms order by term_index"),
        "scale": source.rows("from scale")[0],
        "rows": source.rows,
    }
    # These pages are the same for every reader.
    rendered = {page: Markup(pages.get_template(f"{page}.html").render(shared)) for page in PAGES[audience][1:]}
    shared |= {
        "titles": {page: TITLES[page] for page in PAGES[audience]},
        "rendered": rendered,
        "script": Markup(script),
        "hashes": [_digest(script.encode()), *([library.digest] if library else [])],
        "library": library.packed if library else "",
    }
    packs, own_packs = shared_packs(source), student_packs(source) if audience != "summary" else {}
    headlines, kinds = source.by_reader("from headline"), source.by_reader("from by_kind")
    lines = source.rows("from trend_lines") if is_whole or audience == "program" else []
    for reader in [""] if is_whole else sorted(headlines):
        own = {
            "reader": reader,
            "headline": next(iter(headlines[reader]), None),
            "kinds": {row["kind"]: row for row in kinds[reader]},
            "lines": [
                line
                for line in lines
                if is_whole or (line["grouped_by"], line["group_name"]) in (("all", "all"), ("program", reader))
            ],
            "packs": own_packs.get(reader, {}) | packs,
        }
        yield reader, pages.get_template("report.html").render(shared | own)


class Library(NamedTuple):
    digest: str
    packed: Markup


@cache
def _chart_library() -> Library:
    """plotly.js, from its makers' Python package, which is slow to import and is not needed."""
    code = Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js"))).read_bytes()
    return Library(_digest(code), Markup(pack(code)))


def _digest(code: bytes) -> str:
    return base64.b64encode(hashlib.sha256(code).digest()).decode()
