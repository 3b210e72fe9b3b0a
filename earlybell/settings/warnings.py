"""Settings for how many students are warned, and at which level."""

from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from earlybell.settings.section import Section

Fraction = Annotated[float, Field(ge=0, le=1)]
PredictedKind = Literal["poor_term", "leaves", "course_grade", "does_not_pass", "goes_silent"]
Level = Literal["yellow", "orange", "red"]
NEXT_STEPS: dict[Level | Literal["standing"] | PredictedKind, str] = {
    "red": "Meet the student this week",
    "orange": "Invite the student to a meeting",
    "yellow": "Send a message to check in",
}


class Shares(Section):
    """The share of students that advisers can follow up at each level, for each kind of predicted warning."""

    red: Fraction = 0.02
    orange: Fraction = 0.03
    yellow: Fraction = 0.05

    @model_validator(mode="after")
    def _fit_in_the_whole(self) -> Self:
        if self.at_or_above["yellow"] > 1:
            raise ValueError("the three shares add up to more than 1")
        return self

    @property
    def at_or_above(self) -> dict[str, float]:
        return {"red": self.red, "orange": self.red + self.orange, "yellow": self.red + self.orange + self.yellow}


class Probabilities(Section):
    yellow: Fraction
    orange: Fraction
    red: Fraction

    @model_validator(mode="after")
    def _rise(self) -> Self:
        if not self.yellow <= self.orange <= self.red:
            raise ValueError("the probabilities must rise from yellow to red")
        return self


class Warnings(Section):
    shares: Shares = Shares()
    probabilities: dict[PredictedKind, Probabilities] = {}
    # By a level, or by a kind of warning, which comes first.
    next_steps: dict[Level | Literal["standing"] | PredictedKind, str] = NEXT_STEPS

    @field_validator("next_steps")
    @classmethod
    def _keep_the_other_levels(cls, steps: dict[str, str]) -> dict[str, str]:
        return {**{str(level): step for level, step in NEXT_STEPS.items()}, **steps}
