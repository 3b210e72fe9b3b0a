"""Drafts the grade scale: the built-in one that fits best, and a row for each grade that it lacks."""

from collections.abc import Collection, Mapping

from earlybell.drafting.hints import HINTS
from earlybell.reading.numbers import parse_numbers
from earlybell.settings.grading import Scale, built_in_scales

COLUMNS = ["grade", "outcome", "points", "score", "confirm"]
# Tops of numeric scales that are not built in, with their usual pass marks.
PASS_MARKS = {4: 1, 5: 2, 7: 4, 10: 5, 20: 10, 30: 18}
GERMAN_STEPS = {1.0, 1.3, 1.7, 2.0, 2.3, 2.7, 3.0, 3.3, 3.7, 4.0, 5.0}


def draft_grading(rows_by_grade: Mapping[str, int]) -> dict[str, str | int]:
    """The keys of [grading]."""
    numbers = {n: rows_by_grade[grade] for grade, n in _numbers(rows_by_grade).items() if 0 <= n <= 100}

    def explained(name: str) -> int:
        return sum(rows for grade, rows in rows_by_grade.items() if grade in built_in_scales()[name].grades)

    by_words = max(["us-letter", *(name for name in built_in_scales() if name != "numeric")], key=explained)
    has_own_words = explained(by_words) > explained("numeric")
    if sum(numbers.values()) <= explained(by_words) or (has_own_words and built_in_scales()[by_words].maximum):
        return {"scale": by_words}
    if numbers.keys() <= {2, 3, 4, 5}:
        return {"scale": "russia-5"}
    if numbers.keys() <= GERMAN_STEPS:
        return {"scale": "germany"}
    if max(numbers) > max(PASS_MARKS):
        # Few fail anywhere, so many marks in the forties and fifties mean that those pass.
        middling = sum(rows for number, rows in numbers.items() if 40 <= number < 60)
        return {"scale": "uk-100" if middling > 0.2 * sum(numbers.values()) else "china-100"}
    top = min(top for top in PASS_MARKS if top >= max(numbers))
    return {"minimum": 0, "maximum": top, "pass_mark": PASS_MARKS[top]}


def draft_grade_scale(rows_by_grade: Mapping[str, int], scale: Scale, listed: Collection[str]) -> list[list[str]]:
    """A grade whose meaning is open gets no outcome, so that no run starts before the user has given one."""
    outcomes = {grade: outcome for outcome, grades in HINTS["grades"].items() for grade in grades}
    known = {*scale.grades, *listed, *(_numbers(rows_by_grade) if scale.maximum is not None else ())}
    question = "fill in passed, failed, withdrawn, pending, audited or transfer, and any points or score"
    return [
        [grade, outcomes.get(grade, ""), "", "", f"{rows:,} rows: {'a guess' if grade in outcomes else question}"]
        for grade, rows in sorted(rows_by_grade.items())
        if grade not in known
    ]


def _numbers(grades: Collection[str]) -> dict[str, float]:
    numbers = zip(grades, parse_numbers(list(grades), doubt="fraction"), strict=True)
    return {grade: number for grade, number in numbers if number is not None}
