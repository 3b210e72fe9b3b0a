"""One project for all the report's tests: a real run, with a model's rows added since it is too small to train."""

import pytest

from earlybell.database import connect
from earlybell.report import write_report

SCRIPT = "</script><script>document.title='ran'</script><img src=x onerror=alert(1)>"
PROGRAM = "<a href='https://example.org'>Law</a> & <b>order</b>"
STUDENTS = range(1, 36)
PREDICTIONS = """
    update models set skipped_because = null, chosen = 'trees 100%', trained_on = '2024-10-06', outcomes = 400,
        trained_through = '2024SP', held_out_by = 'terms', beats_base_rate = true, inputs = 'term_mark'
    where target = 'course_grade';
    insert into backtests by name
    select model_id, 'all' as part, 400 as outcomes, 80 as cases, 40 as warned,
        unnest(['blend', 'rule']) as candidate, unnest([0.812, 0.701]) as auc, unnest([30, 22]) as found,
        unnest([8, 0]) as found_beyond_rule
    from models where target = 'course_grade';
    insert into calibration by name
    select model_id, tenth, tenth / 20 as expected_rate, tenth / 21 as actual_rate
    from models, range(1, 11) as tenths (tenth) where target = 'course_grade';
    insert into course_warning_results values ('2024SP', 'course_grade', 200, 0.1, 20, 9);
    insert into grade_forecasts by name
    select student_id, career, term, course_id, if(course_id = 'MATH2', 1.7, 3.9) as predicted_grade,
        0.7 as lower_grade, 2.7 as upper_grade, 0.37 as fail_probability, course_id = 'MATH2' as is_predictable
    from registrations;
"""


def name_of(number):
    return {1: SCRIPT, 2: "=1+1", 3: "José Núñez"}.get(number, f"Name{number:02}")


def lines(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def exports():
    """S01 to S04 fail everything, and S01 and S05 fail mid-terms. S05 did badly in MATH1, and S06 goes silent."""
    advisers = {1: "../A/B", 2: "a b", 3: "a b", 4: ""}
    ids = {n: f"S{n:02}" for n in STUDENTS}
    students = [
        (ids[n], name_of(n), PROGRAM if n <= 20 else "Art" if n <= 32 else "Tiny", advisers.get(n, "A B"), "secret")
        for n in STUDENTS
    ]
    grades = [
        (ids[n], term, course, "F" if n <= 4 or (n, course) == (5, "MATH1") else "A", 3)
        for n in STUDENTS
        for term, courses in (("2023FA", ("ART1", "MATH1")), ("2024SP", ("ART0", "LAW1")))
        for course in courses
    ]
    registrations = [
        (ids[n], "2024FA", course, teacher)
        for n in STUDENTS
        for course, teacher in (("MATH2", "Odd" if n % 2 else "Even"), ("MATH1" if n == 5 else "ART2", "Other"))
    ]
    days = ["08-27", "09-03", "09-10", "09-17", "09-24", "10-01", "10-06"]
    activity = [(ids[n], "MATH2", f"2024-{day}") for n in STUDENTS for day in days[: 1 if n == 6 else None]]
    interim = [("S01", "2024FA", course, "F", "2024-10-01") for course in ("MATH2", "ART2")]
    return {
        "students/all.csv": lines("student_id,name,program,adviser,race", students),
        "grades/all.csv": lines("student_id,term,course_id,grade,credits", grades),
        "grades/for-S35.csv": "student_id,term,course_id,grade\n"
        + "".join(f"{student},2024SP,GYM1,P\n" for student in list(ids.values())[5:]),
        "courses/all.csv": lines("course_id,title", [("MATH1", SCRIPT), ("MATH2", "=1+1"), ("ART2", "<r>&</r>")]),
        "registrations/fall.csv": lines("student_id,term,course_id,instructor", registrations),
        "activity/fall.csv": lines("student_id,course_id,date", activity),
        "interim_grades/fall.csv": lines(
            "student_id,term,course_id,grade,recorded_on", [*interim, ("S05", "2024FA", "MATH1", "F", "2024-10-01")]
        ),
        "term_records/spring.csv": "student_id,term,term_gpa\nS34,2024SP,3.5\n",
    }


@pytest.fixture(scope="session")
def published(new_campus):
    campus = new_campus().settings('[students]\ndisplay = ["name"]\naudit = ["race"]').deliver(exports()).run()
    with connect(campus.project.warehouse) as connection:
        connection.execute(PREDICTIONS)
    write_report(campus.project.warehouse, campus.folder / "report")
    campus.script, campus.program = SCRIPT, PROGRAM
    return campus
