"""Settings for the term-risk task and its grade dimensions."""

from typing import Literal

from pydantic import Field, PositiveFloat, field_validator

from earlybell.settings.section import Section

Dimension = Literal["quantitative", "language", "major", "practical", "general"]


class TermRisk(Section):
    poor_gpa: PositiveFloat = 2.0
    poor_failed_share: float = Field(default=0.25, gt=0, le=1)
    model: Literal["rule", "logistic", "trees", "network", "wils"] | None = None


class Dimensions(Section):
    """The dimension of the courses in a category, and of those whose id starts with a subject's prefix."""

    categories: dict[str, Dimension] = {}
    prefixes: dict[str, Dimension] = {}

    @field_validator("categories", "prefixes")
    @classmethod
    def _in_any_case(cls, dimensions: dict[str, Dimension]) -> dict[str, Dimension]:
        return {name.lower(): dimension for name, dimension in dimensions.items()}
