"""Settings for student segments."""

from typing import Literal

from pydantic import Field

from earlybell.settings.section import Section

MOST_SEGMENTS = 12
Distance = Literal["euclidean", "manhattan", "chebyshev", "minkowski"]
Regression = Literal["linear", "lasso", "ridge", "polynomial", "svr", "tree", "forest", "boosted"]


class Segments(Section):
    """What is left unset is chosen from the data."""

    count: int | None = Field(default=None, ge=2, le=MOST_SEGMENTS)
    focus: float = Field(default=0.6, ge=0, le=1)
    fuzziness: float | None = Field(default=None, ge=1, le=5)
    distance: Distance = "euclidean"
    regression: Regression | None = None
