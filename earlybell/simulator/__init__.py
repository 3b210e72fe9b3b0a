"""A simulated university, for the demo, tests and benchmarks. No real student is in it."""

import numpy as np
import pandas as pd

from earlybell.simulator.calendar import make_terms
from earlybell.simulator.careers import Careers
from earlybell.simulator.catalogue import make_catalogue
from earlybell.simulator.coursework import coursework
from earlybell.simulator.parts import WHOLE, Part, join_part
from earlybell.simulator.transcript import grades, interim_grades, registrations
from earlybell.simulator.university import University

__all__ = ["LARGE", "WEEKS_RUN", "Part", "University", "join_part", "simulate"]

WEEKS_RUN = 8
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
    later_terms: int = 0,
    part: Part = WHOLE,
) -> University:
    """Simulate `years` finished academic years and the first eight weeks of the next.

    `students` is everyone who ever enrolled, and `load` is a full term's number of courses. `courses` above what the
    degrees need are electives. The last `activity_terms` regular terms, the running one among them, have
    registrations, mid-term grades, activity, assessments and submissions; with 0, no term is running.

    With `later_terms`, the same university lives on to the end of that many more terms, and admits nobody new.
    With `part`, only that share of the students is simulated; `join_part` puts the written parts together.
    """
    if min(students, years, programs) < 1 or load < 5 or activity_terms < 0:
        raise ValueError("students, years and programs must be at least 1, load at least 5, activity_terms at least 0")
    if later_terms not in range(6) or (later_terms and not activity_terms):
        raise ValueError("later_terms must be from 0 to 5, and needs a running term")
    random = np.random.default_rng(seed)
    terms = make_terms(years)
    held = terms[: 3 * years + bool(activity_terms)]
    catalogue = make_catalogue(programs, courses, load, random)
    if part.number:
        random = random.spawn(part.of)[part.number]
    careers = Careers(part.share(students), catalogue, held, random, part)
    attempts = [careers.study(term) for term in held]
    exports = {
        "calendar": [pd.DataFrame([term.row() for term in terms])],
        "students": [careers.roll()],
        "courses": [catalogue.courses[["course_id", "title", "credits", "category"]]],
        "grades": [grades(pd.concat(attempts, ignore_index=True), random)],
        "completions": careers.completions,
        "statuses": careers.statuses,
    }
    as_of = held[-1].end
    if activity_terms:
        first = [term.index for term in held if term.is_regular][-activity_terms:][0]
        recent = pd.concat(attempts[first:], ignore_index=True)
        exports |= {"registrations": [registrations(recent)], "interim_grades": [interim_grades(recent, random)]}
        as_of = held[-1].start + 7 * WEEKS_RUN - 1
        # These are drawn last, so that asking for a future changes nothing in the past.
        for term in terms[len(held) :][:later_terms]:
            attempts.append(later := careers.study(term))
            exports["grades"].append(grades(later, random))
            exports["registrations"].append(registrations(later))
            exports["interim_grades"].append(interim_grades(later, random))
            as_of = term.end
        for term in terms[first : len(attempts)]:
            # A stream of its own, so that asking for more activity changes nobody's grades.
            stream = np.random.default_rng([seed, term.index, part.number])
            for kind, rows in coursework(attempts[term.index], term, stream).items():
                exports.setdefault(kind, []).append(rows)
    whole = {kind: pd.concat(exports.pop(kind), ignore_index=True) for kind in list(exports)}
    return University.known_by(whole, pd.Timestamp(as_of).date(), with_term_records=term_records)
