"""Charts as inline SVG, whose text stays text and which need no script."""

import io
import warnings

import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from earlybell.report.formats import PALETTE

INK, MUTED, RULE = "#1c2430", "#59636e", "#dfe3e8"
STYLE = {"svg.fonttype": "none", "svg.hashsalt": "earlybell"}


def axes(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure((width, height), layout="constrained")
    plot = figure.add_subplot()
    plot.spines[["top", "right"]].set_visible(False)
    plot.spines[["left", "bottom"]].set_color(RULE)
    plot.tick_params(color=RULE, labelcolor=MUTED, labelsize=9)
    return figure, plot


def svg(figure: Figure) -> Markup:
    text = io.StringIO()
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        # The browser sets the text in its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(
            text, format="svg", transparent=True, metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
        )
    return Markup(text.getvalue()[text.getvalue().index("<svg") :])


def components(points: NDArray[np.float64], memberships: NDArray[np.float64]) -> Markup:
    """Rows on the first two principal components: a colour per segment, paler where membership is weaker."""
    centred = points - points.mean(axis=0)
    variances, directions = np.linalg.eigh(centred.T @ centred)
    shares = np.append(variances[::-1] / (variances.sum() or 1), 0)
    # The sign of a component is arbitrary; this one puts the first segment on the left.
    flat = np.column_stack([centred @ directions[:, ::-1][:, :2], np.zeros(len(points))])[:, :2]
    labels, count = memberships.argmax(axis=1), memberships.shape[1]
    flat[:, 0] *= 1 if flat[:, 0] @ labels >= 0 else -1
    strength = (memberships.max(axis=1) - 1 / count) / (1 - 1 / count)
    figure, plot = axes(6.2, 4.4)
    for segment in np.unique(labels):
        own, colour = labels == segment, PALETTE[segment]
        opacity = (0.12 + 0.68 * strength[own]).clip(0, 1).round(2)
        plot.scatter(
            flat[own, 0], flat[own, 1], s=22 if len(flat) < 600 else 10, color=colour, alpha=opacity, linewidths=0
        )
        badge = {"boxstyle": "circle,pad=0.35", "facecolor": "white", "edgecolor": colour, "linewidth": 2}
        x, y = flat[own].mean(axis=0)
        plot.text(x, y, str(segment + 1), ha="center", va="center", weight="bold", color=INK, bbox=badge)
    plot.set(xticks=[], yticks=[])
    plot.set_xlabel(f"First component: {shares[0]:.0%} of the spread", color=MUTED)
    plot.set_ylabel(f"Second component: {shares[1]:.0%}", color=MUTED)
    return svg(figure)


def outcomes(outcome: NDArray[np.float64], labels: NDArray[np.intp], count: int, name: str) -> Markup:
    """Each segment's middle half as a box, with whiskers to its 5th and 95th percentiles."""
    figure, plot = axes(4.4, 4.4)
    for segment in np.unique(labels):
        low, first, median, third, high = np.quantile(outcome[labels == segment], [0.05, 0.25, 0.5, 0.75, 0.95])
        plot.hlines(segment + 1, low, high, color=PALETTE[segment], linewidth=1.5)
        plot.barh(segment + 1, third - first, left=first, height=0.45, color=PALETTE[segment])
        plot.plot(median, segment + 1, "o", color="white", markeredgecolor=INK, markersize=7)
    plot.use_sticky_edges = False
    plot.set(yticks=range(1, count + 1), ylim=(count + 0.6, 0.4), axisbelow=True)
    plot.grid(axis="x", color=RULE)
    plot.set_ylabel("Segment", color=MUTED)
    plot.set_xlabel(name if len(name) < 50 else f"{name[:48]}…", color=MUTED, parse_math=False)
    return svg(figure)
