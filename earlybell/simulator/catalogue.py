"""Programmes, their courses, and the order in which a degree takes them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

DIMENSIONS = ("quantitative", "language", "major", "practical", "general")
CATEGORIES = {
    "Mathematics": "quantitative",
    "Writing": "language",
    "Major": "major",
    "Practice": "practical",
    "Elective": "general",
}
# Subject prefix, name, and whether it takes calculus.
PROGRAMS = (
    ("COMP", "Computer Science", True),
    ("PSYC", "Psychology", False),
    ("BIOL", "Biology", True),
    ("BUSN", "Business", False),
    ("MECH", "Mechanical Engineering", True),
    ("NURS", "Nursing", False),
    ("ECON", "Economics", True),
    ("EDUC", "Education", False),
    ("CHEM", "Chemistry", True),
    ("POLS", "Political Science", False),
)
SHARED = {
    "MATH": ("Calculus I", "Calculus II", "Linear Algebra", "Differential Equations"),
    "STAT": ("College Algebra", "Statistics I", "Statistics II", "Research Methods"),
    "ENGL": ("Composition I", "Composition II", "World Literature", "Professional Writing"),
}
ELECTIVES = {"HIST": "History", "PHIL": "Philosophy", "ARTS": "Art", "MUSC": "Music", "GEOG": "Geography"}
STAGES = ("Foundations of", "Methods in", "Topics in", "Seminar in")
NUMERALS = ("I", "II", "III", "IV", "V", "VI")
# A degree is eight terms of slots. These are each term's required ones, and electives fill up the load.
REQUIRED = [("core", "maths", "writing")] * 4 + [("core", "theory", "applied")] * 4
PRACTICE_TERMS = (1, 3, 5, 7)
HARDNESS = {"Mathematics": 0.45, "Writing": -0.1, "Major": 0.1, "Practice": -0.4, "Elective": -0.25}


@dataclass(frozen=True)
class Catalogue:
    programs: list[str]
    courses: pd.DataFrame
    load: int
    required: NDArray[np.int64]  # programmes by slots: the course, or -1 for an elective
    prerequisite: NDArray[np.int64]  # per slot: the slot to pass first, or -1
    electives: NDArray[np.int64]  # the choices for each elective slot, most popular first

    def plans(self, programs: NDArray[np.int64], random: np.random.Generator) -> NDArray[np.int64]:
        """Students by slots: the courses that each means to take."""
        plans = self.required[programs]
        slots = np.flatnonzero(self.required[0] < 0)
        choices = (self.electives >= 0).sum(axis=1)
        picks = (random.random((len(programs), len(slots))) ** 1.7 * choices).astype(int)
        plans[:, slots] = self.electives[np.arange(len(slots)), picks]
        return plans


def make_catalogue(programs: int, courses: int, load: int, random: np.random.Generator) -> Catalogue:
    slots = []
    for term, strands in enumerate(REQUIRED):
        taken = [*strands, *["practice"] * (term in PRACTICE_TERMS)]
        slots += [(term, strand) for strand in taken + ["elective"] * (load - len(taken))]
    listed: dict[str, dict[str, Any]] = {}
    names, required = [], np.full((programs, len(slots)), -1)
    for program in range(programs):
        campus, (subject, name, calculus) = program // len(PROGRAMS), PROGRAMS[program % len(PROGRAMS)]
        subject += _letters(campus)
        names.append(f"{name} {campus + 1}" if campus else name)
        for slot, (term, strand) in enumerate(slots):
            if strand != "elective":
                course = _required_course(subject, name, calculus, term, strand)
                required[program, slot] = listed.setdefault(course["course_id"], course | {"at": len(listed)})["at"]

    open_slots = int((required[0] < 0).sum())
    count = max(courses - len(listed), open_slots) if courses else 3 * open_slots
    electives = np.pad(len(listed) + np.arange(count), (0, -count % open_slots), constant_values=-1)
    table = pd.DataFrame([*listed.values(), *map(_elective, range(count))]).drop(columns="at")
    table["dimension"] = table["category"].map({name: at for at, name in enumerate(CATEGORIES)})
    table["hardness"] = table["category"].map(HARDNESS) + random.normal(0, 0.22, len(table))
    # A strand's courses build on each other within each half of the degree.
    prerequisite = [slots.index((term - 1, s)) if term % 4 and s in REQUIRED[term] else -1 for term, s in slots]
    return Catalogue(names, table, load, required, np.array(prerequisite), electives.reshape(-1, open_slots).T)


def _required_course(subject: str, name: str, calculus: bool, term: int, strand: str) -> dict[str, Any]:
    year, half = divmod(term, 2)
    if strand in ("maths", "writing"):
        subject = "ENGL" if strand == "writing" else "MATH" if calculus else "STAT"
        category, credits = ("Writing", 3) if strand == "writing" else ("Mathematics", 4)
        tens, title = 0, SHARED[subject][term]
    else:
        tens, title, category, credits = {
            "core": (0, f"{STAGES[year]} {name} {NUMERALS[half]}", "Major", 4),
            "theory": (1, f"Advanced {name} {NUMERALS[term % 4]}", "Major", 3),
            "applied": (2, f"Applied {name} {NUMERALS[term % 4]}", "Major", 3),
            "practice": (5, f"{name} Practicum {NUMERALS[year]}", "Practice", 2),
        }[strand]
    course_id = f"{subject}{year + 1}{tens}{half + 1}"
    return {"course_id": course_id, "title": title, "credits": credits, "category": category}


def _elective(number: int) -> dict[str, Any]:
    level, subject = number // len(ELECTIVES), list(ELECTIVES)[number % len(ELECTIVES)]
    title = f"{STAGES[level % len(STAGES)]} {ELECTIVES[subject]} {level // len(STAGES) + 1}"
    return {"course_id": f"{subject}{110 + level}", "title": title, "credits": 3, "category": "Elective"}


def _letters(number: int) -> str:
    """Nothing for 0, then A, B, … Z, AA."""
    return _letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""
