"""Seeded random transcripts, against a reference of a few lines and against other ways of delivering them."""

import random
from collections import defaultdict

import pytest

TERMS = ["2023FA", "2024SP", "2024FA"]
POINTS = {"A": 4.0, "A-": 3.7, "B+": 3.3, "B": 3.0, "C": 2.0, "C-": 1.7, "D": 1.0, "F": 0.0}
HEADER = "student_id,term,course_id,credits,grade\n"
STUDENT_TERMS = "from student_terms order by all"


def random_rows(seed, students=150, grades=(*POINTS, "F", "W", "I", "AU")):
    rng = random.Random(seed)
    return [
        (f"S{student}", term, f"C{course}", 1 + course % 4, rng.choice(grades))
        for student in range(students)
        for term in TERMS
        for course in rng.sample(range(8), 4)
    ]


def text(rows):
    return HEADER + "".join(",".join(map(str, row)) + "\n" for row in rows)


def reference(rows, policy, through):
    tries = defaultdict(list)
    for _, term, course, credits, grade in rows:
        if grade in POINTS and TERMS.index(term) <= TERMS.index(through):
            tries[course].append((POINTS[grade], credits))
    pick = {"latest": lambda t: t[-1:], "first": lambda t: t[:1], "highest": lambda t: [max(t)], "all": list}[policy]
    counted = [attempt for course in tries.values() for attempt in pick(course)]
    gpa = sum(points * credits for points, credits in counted) / sum(c for _, c in counted) if counted else None
    return gpa, sum(course[-1][1] for course in tries.values() if max(course)[0] == 0)


@pytest.mark.parametrize("policy", ["latest", "highest", "first", "all"])
def test_sql_agrees_with_the_reference(campus, policy):
    rows = random_rows(policy)
    campus.settings(f'grading.repeats = "{policy}"').deliver({"grades/all.csv": text(rows)}).transcript()
    found = campus.work("select student_id, term, cumulative_gpa, failed_credits from student_terms")
    assert len(found) == 450
    for student, term, *figures in found:
        expected = reference([row for row in rows if row[0] == student], policy, term)
        assert figures == pytest.approx(expected, abs=1e-6), (student, term)


def test_order_splitting_and_delivering_twice_change_nothing(new_campus):
    rows = random_rows(1)
    whole = new_campus().deliver({"grades/all.csv": text(rows)}).transcript().work(STUDENT_TERMS)
    random.Random(2).shuffle(rows)
    split = new_campus().deliver({f"grades/{part}.csv": text(rows[part::5]) for part in range(5)})
    assert split.transcript().work(STUDENT_TERMS) == whole
    assert split.deliver({"grades/again.csv": text(rows)}).transcript().work(STUDENT_TERMS) == whole


@pytest.mark.parametrize("has_registrations", [True, False])
@pytest.mark.thorough
def test_a_term_in_ten_parts_raises_no_false_warning_on_the_way(new_campus, has_registrations):
    rows = [row for row in random_rows(3, grades=list(POINTS)) if row[1] != "2024FA"]
    rows = [(student, term, f"{course}{term}", 3, grade) for student, term, course, _, grade in rows]
    fall, spring = ([row for row in rows if row[1] == term] for term in TERMS[:2])
    files = {"grades/fall.csv": text(fall)}
    if has_registrations:
        files["registrations/spring.csv"] = text(spring).replace(",grade", ",ignored")
    warned = "select student_id from concerns_standing where term = '2024SP'"
    at_once = new_campus().deliver(files | {"grades/spring.csv": text(spring)}).transcript()
    truly_warned = set(at_once.work(warned))

    daily = new_campus().deliver(files)
    random.Random(4).shuffle(spring)
    for day in range(10):
        daily.deliver({f"grades/day{day}.csv": text(spring[day::10])}).transcript(f"2024-05-{11 + day}")
        assert set(daily.work(warned)) <= truly_warned, day
    assert daily.work(STUDENT_TERMS) == at_once.work(STUDENT_TERMS)
    assert set(daily.work(warned)) == truly_warned != set()
