"""Settings for what grades mean and how they add up."""

import tomllib
from functools import cache
from typing import Literal, Self

from pydantic import Field, model_validator

from earlybell.project import PACKAGE
from earlybell.settings.section import Section

Outcome = Literal["passed", "failed", "withdrawn", "pending", "audited", "transfer"]
ScaleName = Literal["us-letter", "china-100", "russia-5", "germany", "uk-100", "ects"]


class Grade(Section):
    """One letter or word. `points` count in a GPA and `score` in a numeric average."""

    outcome: Outcome
    points: float | None = None
    score: float | None = None


class Scale(Section):
    """The grades that exist, in upper case, and the range of numeric ones if the scale has any."""

    minimum: float | None = None
    maximum: float | None = None
    pass_mark: float | None = None
    lower_is_better: bool = False
    grades: dict[str, Grade] = {}


@cache
def built_in_scales() -> dict[str, Scale]:
    scales = tomllib.loads((PACKAGE / "settings" / "scales.toml").read_text(encoding="utf-8"))
    common = scales.pop("common")["grades"]
    return {name: Scale(**scale | {"grades": common | scale.get("grades", {})}) for name, scale in scales.items()}


class Grading(Section):
    scale: ScaleName | None = None
    minimum: float | None = None
    maximum: float | None = None
    pass_mark: float | None = None
    lower_is_better: bool = False
    repeats: Literal["latest", "highest", "first", "all"] = "latest"
    makeup_cap: float | None = None
    decimals: int = Field(default=6, ge=0, le=6)
    rounding: Literal["nearest", "down"] = "nearest"

    @model_validator(mode="after")
    def _describes_one_scale(self) -> Self:
        if self.minimum is None and self.maximum is None and self.pass_mark is None and not self.lower_is_better:
            return self
        if self.scale:
            raise ValueError("give either scale, or minimum, maximum and pass_mark, but not both")
        if self.minimum is None or self.maximum is None or self.pass_mark is None:
            raise ValueError("a numeric scale needs all of minimum, maximum and pass_mark")
        if not self.minimum <= self.pass_mark <= self.maximum or self.minimum == self.maximum:
            raise ValueError("pass_mark must lie between minimum and maximum")
        return self

    @property
    def scale_name(self) -> str:
        return self.scale or ("us-letter" if self.pass_mark is None else "numeric")

    @property
    def mark_name(self) -> str:
        """What advisers call a student's average."""
        return "GPA" if self.scale_name == "us-letter" else "average"

    @property
    def resolved(self) -> Scale:
        """The scale in force, before a grade_scale export adds to it."""
        own = self.model_dump(include={"minimum", "maximum", "pass_mark", "lower_is_better"}, exclude_defaults=True)
        return built_in_scales()[self.scale_name].model_copy(update=own)
