"""The academic calendar: fall, spring and a short summer term."""

from dataclasses import dataclass

import numpy as np

LAST_FALL = 2026
# Code, years after the fall, the day on or after which its first Monday falls, and weeks.
SEASONS = (("FA", 0, "08-24", 16), ("SP", 1, "01-12", 16), ("SU", 1, "06-01", 8))


@dataclass(frozen=True)
class Term:
    index: int
    code: str
    start: np.datetime64
    weeks: int
    registration_opens: np.datetime64

    @property
    def is_regular(self) -> bool:
        return not self.code.endswith("SU")

    @property
    def days(self) -> int:
        """From a Monday to a Friday."""
        return 7 * self.weeks - 2

    @property
    def end(self) -> np.datetime64:
        return self.start + self.days - 1

    @property
    def holiday(self) -> slice:
        """The days of the term's break, counted from its start."""
        return slice(35, 42) if self.is_regular else slice(31, 35)

    def row(self) -> dict[str, object]:
        kind = "regular" if self.is_regular else "short"
        return {"term": self.code, "start_date": self.start, "end_date": self.end, "kind": kind}


def make_terms(years: int) -> list[Term]:
    """The finished years, the running one, and one ahead."""
    terms: list[Term] = []
    for year in range(LAST_FALL - years, LAST_FALL + 2):
        for season, later, day, weeks in SEASONS:
            start = np.busday_offset(np.datetime64(f"{year + later}-{day}"), 0, roll="forward", weekmask="Mon")
            opens = next((term.end for term in reversed(terms) if term.is_regular), start - 60)
            terms.append(Term(len(terms), f"{year + later}{season}", start, weeks, opens))
    return terms
