"""The report on one table's segments: a single file that loads nothing."""

from pathlib import Path

import numpy as np

from earlybell.report.formats import templates
from earlybell.segment_report import charts
from earlybell.segment_report.found import Found

PLOTTED_ROWS = 2500
REGRESSIONS = {"svr": "Support vectors", "tree": "Decision tree", "forest": "Random forest", "boosted": "Boosted trees"}


def render(found: Found) -> str:
    shown = np.random.default_rng(0).permutation(len(found.inputs))[:PLOTTED_ROWS]
    known, labels = ~np.isnan(found.outcome), found.memberships.argmax(axis=1)
    count = len(found.profiles)
    page = templates(Path(__file__).parent).get_template("report.html")
    return page.render(
        found=found,
        model=found.segmenter,
        regressions=REGRESSIONS,
        known=int(known.sum()),
        plotted=len(shown),
        membership=found.memberships.max(axis=1).mean(),
        overall=found.outcome[known].mean() if known.any() else None,
        components=charts.components(found.segmenter.transform(found.inputs.iloc[shown]), found.memberships[shown]),
        outcomes=charts.outcomes(found.outcome[known], labels[known], count, found.outcome_name) if known.any() else "",
    )
