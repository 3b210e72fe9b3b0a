"""The report on one table's segments: a single file that loads nothing."""

from pathlib import Path

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from earlybell.segment_report import charts
from earlybell.segment_report.found import Found

PLOTTED_ROWS = 2500
REGRESSIONS = {"svr": "Support vectors", "tree": "Decision tree", "forest": "Random forest", "boosted": "Boosted trees"}


def render(found: Found) -> str:
    pages = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined)
    pages.filters |= {"figure": _figure, "percent": _percent, "count": "{:,}".format}
    shown = np.random.default_rng(0).permutation(len(found.inputs))[:PLOTTED_ROWS]
    known, labels = ~np.isnan(found.outcome), found.memberships.argmax(axis=1)
    count = len(found.profiles)
    return pages.get_template("report.html").render(
        found=found,
        model=found.segmenter,
        palette=charts.PALETTE,
        regressions=REGRESSIONS,
        known=int(known.sum()),
        plotted=len(shown),
        membership=found.memberships.max(axis=1).mean(),
        overall=found.outcome[known].mean() if known.any() else None,
        components=charts.components(found.segmenter.transform(found.inputs.iloc[shown]), found.memberships[shown]),
        outcomes=charts.outcomes(found.outcome[known], labels[known], count, found.outcome_name) if known.any() else "",
    )


def _figure(number: float | None) -> str:
    """Three significant digits, without exponents."""
    if number is None:
        return "–"
    places = int(np.clip(2 - np.floor(np.log10(abs(number))), 0, 6)) if number else 0
    return f"{number:,.{places}f}"


def _percent(share: float | None) -> str:
    return "–" if share is None else "<1%" if 0 < share < 0.005 else f"{max(share, 0):.0%}"
