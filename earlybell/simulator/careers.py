"""Students' paths through a degree, a term at a time for everyone at once."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from earlybell.simulator.calendar import Term
from earlybell.simulator.catalogue import DIMENSIONS, Catalogue
from earlybell.simulator.parts import Part
from earlybell.simulator.transcript import POINTS, letter_of

Indices = NDArray[np.int64]
CASELOAD = 250
SECTION_SIZE = 40


class Careers:
    """What no export shows: each student's abilities, diligence, attachment and mastery of the courses so far."""

    def __init__(
        self, students: int, catalogue: Catalogue, terms: list[Term], random: np.random.Generator, part: Part
    ) -> None:
        self.catalogue, self.terms, self.random, self.part = catalogue, terms, random, part
        regular = [term for term in terms if term.is_regular]
        intake = np.array([1 if term.code.endswith("FA") else 0.08 for term in regular])
        self.entry = np.sort(random.choice([term.index for term in regular], students, p=intake / intake.sum()))
        self.ids = pd.array([f"S{100001 + number}" for number in part.own(np.arange(students))], dtype="str")
        self.first_generation = random.random(students) < 0.3
        self.aptitude = random.normal(0.05 - 0.17 * self.first_generation, 1)
        self.ability = 0.5 * self.aptitude[:, None] + random.normal(0, 0.33, (students, len(DIMENSIONS)))
        self.habits = 0.25 * self.aptitude + random.normal(0, 0.75, students)
        self.form = random.normal(0, 0.6, students)
        self.attachment = random.normal(-0.2 * self.first_generation, 1)
        self.part_time = random.random(students) < 0.08
        popularity = random.uniform(0.5, 1.5, len(catalogue.programs))
        self.first_program = random.choice(len(popularity), students, p=popularity / popularity.sum())
        self.program = self.first_program.copy()
        self.plan = catalogue.plans(self.program, random)
        self.passed = np.zeros(self.plan.shape, dtype=bool)
        self.mastery = np.zeros(self.plan.shape)
        self.terms_done = np.zeros(students, dtype=int)
        self.poor_terms = np.zeros(students, dtype=int)
        self.back_in = self.entry.copy()
        self.gone = np.zeros(students, dtype=bool)
        self.in_summer = np.zeros(students, dtype=bool)
        self.completions: list[pd.DataFrame] = []
        self.statuses: list[pd.DataFrame] = []

    def roll(self) -> pd.DataFrame:
        """The students export, with the programme of entry."""
        random, count = self.random, len(self.ids)
        advisers = -(-count // (CASELOAD * len(self.catalogue.programs)))
        adviser = self.part.own(self.first_program * advisers + np.arange(count) % advisers)
        score = (1130 + 115 * self.aptitude + 90 * (self.ability[:, 0] - 0.5 * self.aptitude)) / 10
        school = random.normal(3.3 + 0.17 * self.aptitude + 0.16 * self.habits, 0.3).clip(2, 4).round(2)
        return pd.DataFrame(
            {
                "student_id": self.ids,
                "cohort": np.array([term.code for term in self.terms])[self.entry],
                "program": np.array(self.catalogue.programs)[self.first_program],
                "adviser": [f"ADV{n + 1:03}" for n in adviser],
                "entry_score": pd.Series(10 * random.normal(score, 10).round().clip(40, 160), dtype="Int64").mask(
                    random.random(count) < 0.12
                ),
                "school_gpa": school,
                "sex": np.where(random.random(count) < 0.54 + 0.04 * self.habits, "female", "male"),
                "first_generation": np.where(self.first_generation, "yes", "no"),
                "age_at_entry": np.where(random.random(count) < 0.07 + 0.4 * self.part_time, "21 or over", "under 21"),
            }
        )

    def study(self, term: Term) -> pd.DataFrame:
        """Live through a term. Returns a row per course attempt, with what lay behind its grade."""
        random = self.random
        if term.is_regular:
            self.ability += random.normal(0, 0.09, self.ability.shape)
            self.form = 0.6 * self.form + random.normal(0, 0.48, len(self.form))
        student, slot = self._enrol(term)
        attempts = self._attempt(term, student, slot)
        enrolled = np.unique(student)
        finished = enrolled[self.passed[enrolled].all(axis=1)]
        self.gone[finished] = True
        self.completions.append(pd.DataFrame({"student_id": self.ids[finished], "term": term.code}))
        self.in_summer[:] = False
        self.in_summer[enrolled] = not term.is_regular
        if term.is_regular:
            credits = attempts["credits"].to_numpy()
            # A withdrawal discourages about as much as a D.
            points = attempts["grade"].map(POINTS).fillna(1).to_numpy()
            staying = enrolled[~self.gone[enrolled]]
            gpa = np.bincount(student, points * credits)[staying] / np.bincount(student, credits)[staying]
            self._move_on(term, staying, gpa)
        return attempts

    def _enrol(self, term: Term) -> tuple[Indices, Indices]:
        """Each student takes the earliest open slots of their plan whose prerequisites they have passed."""
        random, catalogue = self.random, self.catalogue
        present = np.flatnonzero(~self.gone & (self.back_in <= term.index))
        passed = self.passed[present]
        if term.is_regular:
            load = catalogue.load + random.choice([-1, 0, 1], len(present), p=[0.14, 0.68, 0.18])
            load = np.where(self.part_time[present], load - 2, load)
        else:
            behind = passed.sum(axis=1) < self.terms_done[present] * catalogue.load
            load = (random.random(len(present)) < np.where(behind, 0.35, 0.06)) * random.integers(1, 3, len(present))
        ready = ~passed & (passed[:, catalogue.prerequisite] | (catalogue.prerequisite < 0))
        row, slot = np.nonzero(ready & (ready.cumsum(axis=1) <= load[:, None]))
        return present[row], slot

    def _attempt(self, term: Term, student: Indices, slot: Indices) -> pd.DataFrame:
        random, courses, count = self.random, self.catalogue.courses, len(student)
        course, before = self.plan[student, slot], self.catalogue.prerequisite[slot]
        # Illness, money or family: nothing in the record foretells it, and it hits all of a term's courses.
        crisis = random.random(len(self.ids)) < 0.05 * expit(-self.habits - self.form) * 2
        onset = random.uniform(0.1, 0.85, len(self.ids))
        effort = (self.habits + self.form)[student] + random.normal(0, 0.45, count)
        sections = np.bincount(course, minlength=len(courses)) // SECTION_SIZE + 1
        section = self.part.own(random.integers(sections[course]))
        teacher = course * 2 + section // 2 * 2 * len(courses) + random.integers(2, size=len(courses))[course]
        leniency = 0.15 * np.sin(teacher * 12.9898)  # an instructor's own, the same in every term
        grasp = random.normal(0, 0.5, count) + np.where(before >= 0, 0.45 * self.mastery[student, before], 0)
        self.mastery[student, slot] = grasp
        skill = self.ability[student, courses["dimension"].to_numpy()[course]] + grasp
        performance = 0.9 * skill + 0.36 * effort + leniency - courses["hardness"].to_numpy()[course]
        performance += 0.03 * np.minimum(self.terms_done[student], 6)
        in_crisis = crisis[student] & (random.random(count) < 0.7)
        stops = random.random(count) < np.where(in_crisis, 0.5, expit(-4.3 - 1.1 * performance - 0.3 * effort))
        withdraws = stops & (random.random(count) < 0.65)
        share = np.where(in_crisis, onset[student], random.uniform(0.08, 0.75, count))
        fades_on = np.where(stops | in_crisis, share * term.days, 9999).astype(int)
        final = performance - 0.9 * in_crisis + random.normal(0, 0.25, count)
        grade = np.where(withdraws, "W", np.where(stops, "F", letter_of(final)))
        self.passed[student, slot] = ~np.isin(grade, ["F", "W"])
        early = ((random.random(len(self.ids)) < 0.55) & ~self.in_summer)[student]
        late = term.start - random.integers(1, 15, len(self.ids))[student]
        withdrawn_on = term.start + np.minimum(fades_on + random.integers(0, 21, count), term.days - 10)
        return pd.DataFrame(
            {
                "student_id": self.ids[student],
                "term": term.code,
                "course_id": courses["course_id"].array[course],
                "section": pd.array([f"{n + 1:02}" for n in range(section.max(initial=0) + 1)], dtype="str")[section],
                "instructor": "INS" + pd.Series(teacher + 1000).astype("str"),
                "program": pd.array(self.catalogue.programs, dtype="str")[self.program[student]],
                "credits": courses["credits"].to_numpy()[course],
                "grade": pd.array(grade, dtype="str"),
                "registered_on": np.where(early, term.registration_opens, late),
                "withdrawn_on": np.where(withdraws, withdrawn_on, np.datetime64("NaT", "D")),
                "start_date": np.full(count, term.start),
                "end_date": np.full(count, term.end),
                "student": student,
                "course": course,
                "performance": performance,
                "effort": effort,
                "fades_on": fades_on,
                "stops": stops,
            }
        )

    def _move_on(self, term: Term, students: Indices, gpa: NDArray[np.float64]) -> None:
        """After a regular term a student may be dismissed, leave, pause or change programme."""
        random, count = self.random, len(students)
        self.terms_done[students] += 1
        self.poor_terms[students] = np.where(gpa < 1.5, self.poor_terms[students] + 1, 0)
        done = self.terms_done[students]
        pull = -3.2 + 0.85 * np.maximum(2.7 - gpa, -0.5) - 0.6 * self.attachment[students] - 0.2 * np.minimum(done, 7)
        pull += 0.6 * self.part_time[students] + 0.5 * term.code.endswith("SP")
        dismissed = (self.poor_terms[students] >= 2) & (random.random(count) < 0.4)
        leaves = ~dismissed & (random.random(count) < expit(pull))
        pauses = ~dismissed & ~leaves & (random.random(count) < 0.015 + 0.04 * (gpa < 2))
        self.gone[students[dismissed | leaves]] = True
        self.back_in[students[pauses]] = term.index + 3
        # Most who leave or pause tell nobody.
        tells = random.random(count) < 0.4
        self._record(students[dismissed], "dismissed", term.end + 10)
        self._record(students[leaves & tells], "withdrawn", term.end + 20)
        self._record(students[pauses & tells], "leave", term.end + 14, term.start + 357)
        may_change = (done <= 4) & (self.program[students] == self.first_program[students])
        self._change_program(students[may_change & (random.random(count) < 0.025 + 0.06 * (gpa < 2.3))])

    def _change_program(self, students: Indices) -> None:
        catalogue = self.catalogue
        self.program[students] = self.random.integers(len(catalogue.programs), size=len(students))
        required = catalogue.required[self.program[students]]
        plan = np.where(required < 0, self.plan[students], required)
        self.passed[students] &= plan == self.plan[students]
        self.plan[students] = plan
        self.ability[students, DIMENSIONS.index("major")] += self.random.normal(0.15, 0.25, len(students))

    def _record(self, students: Indices, status: str, start: np.datetime64, end: np.datetime64 | None = None) -> None:
        days = {"from_date": start, "to_date": np.datetime64("NaT", "D") if end is None else end}
        columns = {name: np.full(len(students), day) for name, day in days.items()}
        self.statuses.append(pd.DataFrame({"student_id": self.ids[students], "status": status, **columns}))
