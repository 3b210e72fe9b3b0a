"""Settings for course-grade forecasts."""

from typing import Literal

from pydantic import Field

from earlybell.settings.section import Section


class Forecasts(Section):
    """`model` and `imputer` pin a choice that is otherwise made by measuring."""

    model: Literal["rule", "mixed", "trees", "forest"] | None = None
    imputer: Literal["reconstruction", "mean", "knn", "mixture", "cmeans"] | None = None
    popular_share: float = Field(default=0.2, gt=0, le=1)
    max_predecessors: int = Field(default=30, ge=1, le=100)
    predictable_below: float = Field(default=0.95, ge=0)
