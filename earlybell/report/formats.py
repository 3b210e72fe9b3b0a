"""The colours and number formats that every page shares."""

from datetime import date
from functools import cache
from math import floor, log10
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

HERE = Path(__file__).parent
# Okabe and Ito's colours, which colour-blind readers can tell apart, and then six more.
PALETTE = ["#d55e00", "#e69f00", "#009e73", "#0072b2", "#cc79a7", "#56b4e9"]
PALETTE += ["#6b4c9a", "#7f7f2a", "#8c564b", "#17a2b8", "#b2182b", "#59636e"]


@cache
def templates(folder: Path) -> Environment:
    """The templates in `folder`, which escape all text and may include the shared assets."""
    loader = FileSystemLoader([folder, HERE / "assets"])
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, auto_reload=False)
    pages.filters |= {"figure": figure, "percent": percent, "count": count, "fixed": fixed, "day": day}
    pages.globals["palette"] = PALETTE
    return pages


def figure(number: float | None) -> str:
    """Three significant digits, without exponents."""
    return fixed(number, min(max(2 - floor(log10(abs(number))), 0), 6) if number else 0)


def fixed(number: float | None, places: int = 2) -> str:
    return "–" if number is None else f"{number:,.{places}f}"


def percent(share: float | None) -> str:
    if share is None:
        return "–"
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{max(share, 0):.0%}"


def count(number: float | None) -> str:
    """A count that was withheld is under ten."""
    return "<10" if number is None else f"{number:,.0f}"


def day(when: date | None) -> str:
    return "–" if when is None else f"{when.day} {when:%b %Y}"
