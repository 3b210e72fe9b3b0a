"""A term risk's reasons, in words that an adviser can say to the student."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import isnan
from typing import Any, get_args

import numpy as np
import pandas as pd

from earlybell.learning.predictors import PREFIX
from earlybell.settings.grading import Grading
from earlybell.settings.term_risk import Dimension
from earlybell_ml.attribution import attributions
from earlybell_ml.evaluation import Blend

MOST_REASONS = 3
# A reason is given only if it moves the odds by a tenth or more.
SMALLEST_EFFECT = 0.1
SCORES = {dimension: f"{dimension}_score_to_date" for dimension in get_args(Dimension)}


@dataclass(frozen=True)
class Student:
    """A student's inputs, where one that is missing reads as NaN. `is_at_risk` says which way the reasons point."""

    inputs: Mapping[Any, Any]
    is_at_risk: bool
    mark: str
    direction: int

    def __getitem__(self, name: str) -> Any:
        return self.inputs.get(name, np.nan)

    def has(self, name: str) -> bool:
        return bool(pd.notna(self[name]))

    @property
    def when(self) -> str:
        return "in their last term here" if self["terms_away"] > 0 else "last term"


def _count(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'' if number == 1 else 's'}"


def _cumulative(student: Student) -> str | None:
    if not student.has("cumulative_mark"):
        return None
    poor = f", with {student['poor_terms']:g} poor terms so far" if student["poor_terms"] > 1 else ""
    return f"cumulative {student.mark} of {student['cumulative_mark']:.2f}{poor}"


def _last_term(student: Student) -> str | None:
    if not student.has("term_mark"):
        return None
    change = student["term_mark"] - student["previous_mark"]
    is_telling = (
        abs(change) > 0.1 * abs(student["term_mark"]) and (student.direction * change < 0) == student.is_at_risk
    )
    before = f", after {student['previous_mark']:.2f} the term before" if is_telling else ""
    return f"{student.mark} of {student['term_mark']:.2f} {student.when}{before}"


def _failures(student: Student) -> str | None:
    if not student.is_at_risk:
        return f"failed no credits {student.when}" if student["credits_lost"] == 0 else None
    if student["credits_lost"] > 0 and student.has("credits_attempted"):
        verb = "failed" if student.has("failed_credits") else "did not earn"
        return f"{verb} {student['credits_lost']:g} of {_count(student['credits_attempted'], 'credit')} {student.when}"
    if student["credits_withdrawn"] > 0:
        return f"withdrew from {_count(student['credits_withdrawn'], 'credit')} {student.when}"
    if student["failed_credits"] > 0:
        return f"{_count(student['failed_credits'], 'failed credit')} still to make good"
    return f"has earned {student['pace']:.0%} of the credits attempted" if student["pace"] < 0.95 else None


def _load(student: Student) -> str | None:
    if not student.has("credits_attempted"):
        return None
    before = f", down from {student['previous_credits']:g}" if student["credits_change"] <= -3 else ""
    return f"took {_count(student['credits_attempted'], 'credit')} {student.when}{before}"


def _gaps(student: Student) -> str | None:
    missed = np.nansum([student["terms_missed_to_date"], student["terms_away"]])
    return f"has been away for {_count(missed, 'term')}" if missed and student.is_at_risk else None


def _stage(student: Student) -> str | None:
    if not student.has("terms_enrolled") or not student.has("cumulative_credits"):
        return None
    return f"has {_count(student['cumulative_credits'], 'credit')} after {_count(student['terms_enrolled'], 'term')}"


def _program(student: Student) -> str | None:
    return f"the record of earlier students in programme {student['program']}" if student.has("program") else None


def _dimensions(student: Student) -> str | None:
    scores = {dimension: student[name] for dimension, name in SCORES.items() if not isnan(student[name])}
    side = -1 if student.is_at_risk else 1
    dimension = max(scores, key=lambda name: side * scores[name], default=None)
    if dimension is None or side * scores[dimension] < 0.3:
        return None
    return f"grades in {dimension} courses are {'below' if student.is_at_risk else 'above'} those of classmates"


def _homework(student: Student) -> str | None:
    share = student["homework_share"]
    return None if isnan(share) else f"handed in {share:.0%} of the work set {student.when}"


def _coming(student: Student) -> str | None:
    if not student.has("next_credits") or not student.has("next_fail_rate"):
        return None
    return f"the courses ahead have been failed {student['next_fail_rate']:.0%} of the time"


def _registered(student: Student) -> str | None:
    if student["has_registered_early"] != (not student.is_at_risk):
        return None
    return f"had {'not ' * student.is_at_risk}registered for the next term when the last one ended"


TOPICS: dict[Callable[[Student], str | None], str] = {
    _cumulative: "cumulative_mark mean_mark first_mark previous_mark second_previous_mark recent_mark lowest_mark "
    "highest_mark mean_mark_over_program cumulative_over_mean poor_terms",
    _last_term: "term_mark mark_change mark_over_cumulative mark_over_program cumulative_change unexplained_change "
    "lowest_grade highest_grade class_score",
    _failures: "credits_lost credits_withdrawn credits_lost_to_date failed_credits pace",
    _load: "credits_attempted credits_earned previous_credits credits_change mean_credits fewest_credits "
    "credits_over_program",
    _gaps: "terms_away terms_missed terms_missed_to_date",
    _stage: "terms_enrolled terms_since_entry terms_in_program cumulative_credits credits_to_degree terms_to_degree "
    "credits_over_cohort terms_needed",
    _program: "program program_family program_stage_share program_size program_poor_rate program_leaving_rate",
    _dimensions: " ".join(f"{name} {dimension}_score" for dimension, name in SCORES.items()),
    _homework: "homework_share",
    _coming: "next_credits next_fail_rate next_hardest_fail_rate",
    _registered: "has_registered_early",
}


def _predictor(name: str) -> Callable[[Student], str | None]:
    def say(student: Student) -> str | None:
        value = f"{student[name]:g}" if isinstance(student[name], float) else student[name]
        return (
            f"{name.removeprefix(PREFIX).replace('_', ' ').replace('gpa', 'GPA')} is {value}"
            if student.has(name)
            else None
        )

    return say


def reasons(model: Blend, X: pd.DataFrame, probability: pd.Series, grading: Grading) -> list[str]:
    """What raises the risk most or, for a student at less than the median risk, what lowers it most."""
    topics = {say: names.split() for say, names in TOPICS.items()}
    topics |= {_predictor(name): [name] for name in X.columns if name.startswith(PREFIX)}
    sayings = list(topics)
    effects = attributions(model.predict, X, {str(place): names for place, names in enumerate(topics.values())})
    direction = -1 if grading.resolved.lower_is_better else 1
    said, columns, topic_of = [], list(X.columns), [int(group) for group in effects.columns]
    for values, effect, is_at_risk in zip(
        X.itertuples(index=False, name=None), effects.to_numpy(), probability > probability.median(), strict=True
    ):
        inputs = dict(zip(columns, values, strict=True))
        student, pull = Student(inputs, is_at_risk, grading.mark_name, direction), effect if is_at_risk else -effect
        places = [topic_of[place] for place in np.argsort(-pull) if pull[place] >= SMALLEST_EFFECT]
        phrases = [phrase for place in places if (phrase := sayings[place](student))]
        said.append("; ".join(phrases[:MOST_REASONS]) or "no single factor stands out")
    return said
