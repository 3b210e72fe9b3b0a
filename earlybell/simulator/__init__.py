"""A simulated university, for the demo, tests and benchmarks. No real student is in it."""

import numpy as np
import pandas as pd

from earlybell.simulator.calendar import make_terms
from earlybell.simulator.careers import Careers
from earlybell.simulator.catalogue import make_catalogue
from earlybell.simulator.coursework import coursework
from earlybell.simulator.transcript import grades, interim_grades, registrations
from earlybell.simulator.university import University

__all__ = ["LARGE", "University", "simulate"]

# About 2 million grades and 10 million activity rows.
LARGE = {"students": 50_000, "years": 14, "programs": 100, "courses": 3_000, "load": 7, "activity_terms": 4}


def simulate(
    students: int = 2000,
    seed: int = 0,
    *,
    years: int = 6,
    programs: int = 6,
    courses: int = 0,
    load: int = 5,
    activity_terms: int = 3,
    term_records: bool = False,
) -> University:
    """Simulate `years` finished academic years and the first eight weeks of the next.

    `students` is everyone who ever enrolled, and `load` is a full term's number of courses. `courses` above what the
    degrees need are electives. The last `activity_terms` regular terms, the running one among them, have
    registrations, mid-term grades, activity, assessments and submissions; with 0, no term is running.
    """
    if min(students, years, programs) < 1 or load < 5 or activity_terms < 0:
        raise ValueError("students, years and programs must be at least 1, load at least 5, activity_terms at least 0")
    random = np.random.default_rng(seed)
    terms = make_terms(years)
    held = terms[: 3 * years + bool(activity_terms)]
    catalogue = make_catalogue(programs, courses, load, random)
    careers = Careers(students, catalogue, held, random)
    attempts = [careers.study(term) for term in held]
    as_of = held[-1].start + 8 * 7 - 1 if activity_terms else held[-1].end
    everything = pd.concat(attempts, ignore_index=True)
    exports = {
        "calendar": pd.DataFrame([term.row() for term in terms]),
        "students": careers.roll(),
        "courses": catalogue.courses[["course_id", "title", "credits", "category"]],
        "grades": grades(everything, random),
        "completions": pd.concat(careers.completions, ignore_index=True),
        "statuses": pd.concat(careers.statuses, ignore_index=True),
    }
    if activity_terms:
        first = [term.index for term in held if term.is_regular][-activity_terms:][0]
        recent = pd.concat(attempts[first:], ignore_index=True)
        exports |= {"registrations": registrations(recent), "interim_grades": interim_grades(recent, random)}
        # A stream of its own, so that asking for more activity changes nobody's grades.
        work = [coursework(attempts[t.index], t, np.random.default_rng([seed, t.index])) for t in held[first:]]
        exports |= {kind: pd.concat([term[kind] for term in work], ignore_index=True) for kind in work[0]}
    return University.known_by(exports, pd.Timestamp(as_of).date(), with_term_records=term_records)
