"""Settings for academic standing."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, field_validator

from earlybell.settings.section import Section


class Rule(Section):
    """Limits for a career, from a term on. One that is left out stays as it was, and 0 switches one off."""

    career: str | None = None
    from_term: str | None = None
    minimum_gpa: NonNegativeFloat | None = None
    minimum_average: NonNegativeFloat | None = None
    minimum_pace: float | None = Field(default=None, ge=0, le=1)
    pace_rounding: Literal["nearest", "none"] | None = None
    failed_credits: list[PositiveFloat] | None = Field(default=None, max_length=3)
    first_year_credits: NonNegativeFloat | None = None

    @field_validator("failed_credits")
    @classmethod
    def _rises(cls, limits: list[float] | None) -> list[float] | None:
        if limits and limits != sorted(limits):
            raise ValueError("list the limits for yellow, orange and red, from low to high")
        return limits


DEFAULT_RULES = {
    "us-letter": [Rule(minimum_gpa=2.0), Rule(career="graduate", minimum_gpa=3.0)],
    "china-100": [Rule(failed_credits=[15, 20, 25])],
    "russia-5": [Rule(failed_credits=[1, 6, 12])],
    "uk-100": [Rule(failed_credits=[20, 40, 60])],
    # A quarter, a half and three quarters of a year of 60 ECTS credits.
    **{scale: [Rule(failed_credits=[15, 30, 45])] for scale in ("germany", "ects", "numeric")},
}


class Standing(Section):
    """`levels` says which warning each official standing in `term_records` raises."""

    rules: list[Rule] = []
    levels: dict[str, Literal["none", "yellow", "orange", "red"]] = {}

    @field_validator("levels")
    @classmethod
    def _in_any_case(cls, levels: dict[str, str]) -> dict[str, str]:
        return {standing.lower(): level for standing, level in levels.items()}
