"""The sizes of simulated university."""

from dataclasses import dataclass

from earlybell.simulator import LARGE


@dataclass(frozen=True)
class Shape:
    """The arguments of `simulate`."""

    students: int
    years: int
    programs: int
    courses: int
    load: int
    activity_terms: int
    seed: int = 1


SIZES = {
    # Not the demo's shape, which every feature was tried on.
    "small": Shape(students=2000, years=7, programs=8, courses=0, load=6, activity_terms=3),
    "large": Shape(**LARGE),
    "ten-times": Shape(**LARGE | {"students": 10 * LARGE["students"]}),
}
