import numpy as np
import pandas as pd
import pytest

CALENDAR = "term,start_date,end_date\n" + "".join(f"{y},{y}-09-01,{y + 1}-06-30\n" for y in range(2020, 2026))
FIRST_YEAR, SECOND_YEAR = ["ALG1", "ART1", "LAW1"], ["ALG2", "LAW2", "LOT2"]
GERMAN = np.array([1.0, 1.3, 1.7, 2.0, 2.3, 2.7, 3.0, 3.3, 3.7, 4.0, 5.0])


def german_grades():
    """Five cohorts on a scale where 1 is best. ALG2 builds on ALG1, LOT2 is a lottery, and a tenth skip ART1."""
    random, rows = np.random.default_rng(0), []
    for number in range(500):
        student, cohort, weakness = f"S{number}", 2020 + number // 100, random.normal(0, 0.6)
        algebra = random.normal(0, 0.7)
        leanings = [weakness + algebra, weakness, weakness, weakness + algebra, weakness, random.normal(0, 1)]
        for place, (course, leaning) in enumerate(zip(FIRST_YEAR + SECOND_YEAR, leanings, strict=True)):
            grade = GERMAN[np.abs(GERMAN - (3.2 + leaning + random.normal(0, 0.4))).argmin()]
            if course != "ART1" or number % 10:
                rows.append((student, cohort + place // 3, course, grade, "law"))
    return pd.DataFrame(rows, columns=["student_id", "term", "course_id", "grade", "program"])


@pytest.fixture(scope="module")
def german(new_campus):
    """Before 2025, then with a part of its grades in. Returns the campus, the first run's tables and the truth."""
    grades, campus = german_grades(), new_campus().settings('[grading]\nscale = "germany"')
    coming = grades[grades.term == 2025]
    extra = "S401,2025,NEW2\nENTRANT,2025,ALG1\nS300,2024,LATE2\n"
    campus.deliver(
        {
            "calendar/years.csv": CALENDAR,
            "grades/past.csv": grades[grades.term < 2025].to_csv(index=False),
            "registrations/2025.csv": coming[["student_id", "term", "course_id"]].to_csv(index=False) + extra,
        }
    ).run("2025-08-15")
    first = {}
    for table in ("grade_forecasts", "predecessor_grades", "imputed_grades", "warnings", "course_predecessors"):
        columns = [column for column, *_ in campus.rows(f"describe {table}")]
        first[table] = pd.DataFrame(campus.rows(f"from {table}"), columns=columns)
    early = (
        "student_id,term,course_id,grade,recorded_on\nS402,2025,ALG2,5.0,2025-12-01\nS300,2023,ALG1,1.0,2025-12-01\n"
    )
    campus.deliver({"grades/early.csv": early}).run("2025-12-02")
    return campus, first, grades


def test_every_registration_without_a_grade_is_forecast_on_the_scale(german):
    _, first, grades = german
    forecasts = first["grade_forecasts"]
    scored = forecasts.merge(grades[grades.term == 2025].drop(columns="term"))
    assert (len(scored), len(forecasts)) == (300, 303)
    assert forecasts.lower_grade.between(1, forecasts.predicted_grade).all()
    assert forecasts.upper_grade.between(forecasts.predicted_grade, 5).all()
    assert scored.grade.between(scored.lower_grade, scored.upper_grade).mean() == pytest.approx(0.8, abs=0.08)
    algebra = scored[scored.course_id == "ALG2"]
    assert algebra.predicted_grade.corr(algebra.grade) > 0.7
    assert algebra.fail_probability.corr(algebra.predicted_grade) > 0.7
    assert (forecasts.upper_grade[forecasts.fail_probability > 0.2] == 5).all()


def test_only_courses_that_transcripts_explain_are_predictable(german):
    forecasts = german[1]["grade_forecasts"]
    assert set(forecasts.course_id[forecasts.is_predictable]) == {"ALG2", "LAW2"}


def test_the_matrices_hold_known_grades_and_their_gaps_are_imputed_apart(german):
    campus, first, grades = german
    cells = first["predecessor_grades"].query("term == '2025' and course_id == 'ALG2'")
    assert cells.groupby("predecessor_id").size().to_dict() == dict.fromkeys(FIRST_YEAR, 100)
    known = cells.dropna(subset="grade").set_index(["student_id", "predecessor_id"]).grade_value
    assert (
        known.to_dict()
        == grades[grades.term == 2024]
        .query("course_id in @FIRST_YEAR")
        .set_index(["student_id", "course_id"])
        .grade.to_dict()
    )
    imputed = first["imputed_grades"]
    assert set(zip(imputed.student_id, imputed.course_id, strict=True)) == {
        (f"S{n}", "ART1") for n in range(400, 500, 10)
    }
    assert imputed.imputer_rmse.between(0.3, 0.9).all()
    [(average,)] = campus.rows("select term_average from student_terms where student_id = 'S400' and term = '2024'")
    assert average == pytest.approx(grades.query("student_id == 'S400' and term == 2024").grade.mean(), abs=0.006)


def test_the_sequel_rests_on_its_predecessor(german):
    assert german[1]["course_predecessors"].query("course_id == 'ALG2' and rank == 1").predecessor_id.item() == "ALG1"


def test_reasons_name_real_grades_and_show_a_forecast_only_where_it_is_predictable(german):
    _, first, grades = german
    warnings = (
        first["warnings"]
        .query("kind == 'course_grade'")
        .merge(first["grade_forecasts"], on=["student_id", "course_id"])
    )
    assert len(warnings) >= 10
    assert warnings.reasons.str.contains("forecast").equals(warnings.is_predictable)
    assert warnings.reasons[warnings.course_id == "ALG2"].str.contains(r"bear on it: \S+ in ALG1").mean() > 0.8
    real = set(zip(grades.student_id, grades.grade, grades.course_id, strict=True))
    for student, reasons in warnings.set_index("student_id").reasons.str.findall(r"([\d.]+) in (\w+)").items():
        assert {(student, float(grade), course) for grade, course in reasons} <= real


def test_forecasts_stay_as_made_once_the_grade_is_in_or_the_term_is_over(german):
    campus, first, _ = german
    kept = campus.rows(
        "select student_id, course_id, predicted_grade from grade_forecasts where predicted_on = '2025-08-15'"
    )
    before = first["grade_forecasts"].set_index(["student_id", "course_id"]).predicted_grade
    assert sorted(kept) == [(*key, before[key]) for key in [("S300", "LATE2"), ("S402", "ALG2")]]


def test_a_later_grade_change_does_not_reach_an_earlier_matrix(german):
    campus, _, grades = german
    then = grades.query("student_id == 'S300' and course_id == 'ALG1'").grade.item()
    query = "select distinct grade_value from predecessor_grades where student_id = 'S300' and predecessor_id = 'ALG1'"
    assert campus.rows(query) == [(then,)] != [(1.0,)]


@pytest.mark.thorough
def test_a_failing_mid_term_warns_by_rule_with_no_history_and_reaches_no_gpa(campus):
    campus.deliver(
        {
            "grades/fall.csv": "student_id,term,course_id,grade\nA,2023FA,X1,B\nB,2023FA,X1,B\nC,2023FA,X1,B\n",
            "registrations/spring.csv": """
                student_id,term,course_id,withdrawn_on
                A,2024SP,X2,
                B,2024SP,X2,
                C,2024SP,X2,2024-03-05
                """,
            "interim_grades/spring.csv": """
                student_id,term,course_id,grade,recorded_on
                A,2024SP,X2,f,2024-03-01
                B,2024SP,X2,F,2024-02-10
                B,2024SP,X2,C,2024-03-01
                C,2024SP,X2,F,2024-03-01
                """,
        }
    ).run("2024-03-10")
    warned = campus.rows("select student_id, course_id, level, probability, reasons from warnings")
    assert warned == [("A", "X2", "orange", None, "failing at mid-term, with F")]
    assert campus.rows("select distinct cumulative_gpa from student_terms") == [(3.0,)]
    assert campus.rows("from grade_forecasts") == []
    [(reason,)] = campus.rows("select skipped_because from models where task = 'grades'")
    assert reason.startswith("only 3 course grades")
