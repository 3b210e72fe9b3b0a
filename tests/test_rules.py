"""Academic rules from the export to `student_terms`. Each student in a fixture stands for one rule."""

import pytest

from earlybell.refusal import Refusal


def by_student(campus, columns, term="2024SP"):
    rows = campus.work(f"select student_id, {columns} from student_terms where term = '{term}'")
    return {student: figures[0] if len(figures) == 1 else tuple(figures) for student, *figures in rows}


@pytest.fixture(scope="module")
def american(new_campus):
    campus = new_campus().settings("""
        [[standing.rules]]
        from_term = "2024SP"
        minimum_pace = 0.67
        [standing.levels]
        P2 = "red"
    """)
    return campus.deliver({
        "courses/all.csv": "course_id,same_as\nV1,V2\nV2,V3\nX,Y\nY,X\n",
        "students/all.csv": "student_id,cohort\npartial,2019FA\nlow,2023FA\n",
        "term_records/all.csv": """
            student_id,term,term_gpa,cumulative_gpa,standing
            official,2024SP,1.5,1.67,Good Standing
            coded,2024SP,3.0,3.0,P2
            cut,2024SP,3.66,3.66,
        """,
        "grades/all.csv": """
            student_id,term,career,course_id,section,credits,grade,repeat_flag,recorded_on
            excluded,2023FA,,M,,3,F,exclude,
            excluded,2024SP,,M,,3,B,include,
            keeps_first,2023FA,,M,,3,B,include,
            keeps_first,2024SP,,M,,3,D,exclude,
            included,2023FA,,M,,3,C,include,
            included,2024SP,,M,,3,A,include,
            gpa_only,2023FA,,M,,3,C,gpa_only,
            gpa_only,2024SP,,M,,3,A,include,
            chain,2023FA,,V1,,3,F,,
            chain,2024SP,,V3,,3,A,,
            ring,2023FA,,X,,3,F,,
            ring,2024SP,,Y,,3,A,,
            lab,2024SP,,P,lecture,3,F,,
            lab,2024SP,,P,lab,1,A,,
            withdrew,2023FA,,M,,3,F,,
            withdrew,2024SP,,M,,3,W,,
            transfer,2023FA,,M,,3,F,,
            transfer,2024SP,,M,,3,TR,,
            transfer,2024SP,,N,,3,A,,
            changed,2023FA,,M,,3,F,,2023-12-18
            changed,2023FA,,M,,3,B,,2024-03-01
            changed,2024SP,,N,,3,A,,
            low,2023FA,,M,,3,D,,
            low,2024SP,,N,,3,C,,
            partial,2024SP,,N,,3,F,,
            masters,2024SP,graduate,N,,3,B-,,
            two_thirds,2024SP,,M,,20,A,,
            two_thirds,2024SP,,N,,10,W,,
            half,2024SP,,M,,3,A,,
            half,2024SP,,N,,3,W,,
            early_half,2023FA,,M,,3,A,,
            early_half,2023FA,,N,,3,W,,
            exactly_two,2024SP,,M,,3,C-,,
            exactly_two,2024SP,,N,,3,C+,,
            official,2024SP,,M,,3,D,,
            cut,2024SP,,M,,2,A,,
            cut,2024SP,,N,,1,B,,
        """,
    }).transcript(models="+student_terms +concerns_standing +reconciliation +transcript +int_marks")  # fmt: skip


@pytest.mark.parametrize(
    ("student", "gpa", "credits", "failed"),
    [
        ("excluded", 3, 3, 0),
        ("keeps_first", 3, 3, 0),
        ("included", 3, 6, 0),
        ("gpa_only", 3, 3, 0),
        ("chain", 4, 3, 0),
        ("ring", 4, 3, 0),
        ("lab", 1, 1, 3),
        ("withdrew", 0, 0, 3),
        ("transfer", 2, 6, 0),
        ("changed", 3.5, 6, 0),
    ],
)
def test_running_totals(american, student, gpa, credits, failed):
    assert by_student(american, "cumulative_gpa, cumulative_credits, failed_credits")[student] == (gpa, credits, failed)


def test_a_grade_change_restates_its_term_but_not_that_terms_features(american):
    assert by_student(american, "term_gpa", "2023FA")["changed"] == 3
    as_then = "select cumulative_mark from int_marks where is_as_then and student_id = 'changed' order by term_index"
    assert american.work(as_then) == [(0,), (3.5,)]
    on_a_day = (
        "select grade from transcript where student_id = 'changed' and '2024-01-31' between valid_from and valid_to"
    )
    assert american.work(on_a_day) == [("F",)]


def test_standing_by_career_term_and_official_word(american):
    levels = dict(american.work("select student_id, level from concerns_standing"))
    assert levels == {
        "low": "red",
        "withdrew": "red",
        "lab": "orange",
        "masters": "orange",
        "half": "yellow",
        "excluded": "yellow",
        "chain": "yellow",
        "ring": "yellow",
        "gpa_only": "yellow",
        "coded": "red",
    }
    assert by_student(american, "has_partial_history, standing")["partial"] == (True, None)


def test_official_totals_are_published_and_differences_listed(american):
    assert by_student(american, "term_gpa, cumulative_gpa, standing")["official"] == (1.5, 1.67, "Good Standing")
    assert american.work("select student_id, figure, official, ours from reconciliation") == [
        ("coded", "standing", "P2", "good"),
        ("official", "cumulative_gpa", "1.67", "1"),
        ("official", "standing", "Good Standing", "probation"),
        ("official", "term_gpa", "1.5", "1"),
    ]


def test_makeups_replace_their_sitting_under_a_cap(campus):
    campus.settings('[grading]\nscale = "china-100"\nmakeup_cap = 60').deliver({
        "grades/all.csv": """
            student_id,term,course_id,section,credits,grade,sitting
            capped,2023FA,M,1,4,45,regular
            capped,2023FA,M,B,,82,makeup
            again,2023FA,M,1,16,45,regular
            again,2023FA,M,1,16,50,makeup
            deferred,2023FA,M,1,4,缓考,regular
            deferred,2023FA,M,1,4,82,makeup
            unsat,2023FA,M,1,4,45,regular
            unsat,2023FA,M,1,4,,makeup
        """
    }).transcript(models="+student_terms +concerns_standing +int_marks")  # fmt: skip
    assert by_student(campus, "term_average, credits_attempted, failed_credits", "2023FA") == {
        "capped": (60, 4, 0),
        "again": (50, 16, 16),
        "deferred": (82, 4, 0),
        "unsat": (45, 4, 4),
    }
    assert campus.work("select student_id, level from concerns_standing") == [("again", "yellow")]
    assert campus.work("select term_mark from int_marks where is_as_then and student_id = 'capped'") == [(45,)]


def test_lower_is_better_in_repeats_standing_labels_and_dimensions(campus):
    campus.settings("""
        [grading]
        scale = "germany"
        repeats = "highest"
        decimals = 1
        rounding = "down"
        [[standing.rules]]
        minimum_average = 3.5
        first_year_credits = 10
    """).deliver({
        "grades/all.csv": """
            student_id,term,course_id,credits,grade
            good,2023FA,M,5,1.3
            good,2024SP,M,5,3.0
            good,2024SP,N,10,2.0
            weak,2023FA,M,5,4.0
            weak,2024SP,N,10,3.7
            short,2023FA,M,5,2.0
            short,2024SP,N,10,5.0
        """
    }).transcript(models="+student_terms +concerns_standing +int_marks +grade_dimensions")  # fmt: skip
    assert by_student(campus, "cumulative_average") == {"good": 1.7, "weak": 3.8, "short": 4.0}
    assert dict(campus.work("select student_id, level from concerns_standing")) == {"weak": "red", "short": "red"}
    assert campus.work("select distinct student_id from int_marks where is_poor") == [("short",)]
    assert campus.work("select arg_max(student_id, term_score) from grade_dimensions") == [("good",)]


@pytest.mark.parametrize(
    ("scale", "grades", "expected"),
    [
        ("russia-5", ["отлично", "неудовлетворительно", "зачтено"], (3.5, 6, 3)),
        ("uk-100", ["40", "39", "71"], (50, 6, 3)),
        ("ects", ["A", "FX", "E"], (2, 6, 3)),
    ],
)
def test_built_in_scales(campus, scale, grades, expected):
    rows = "".join(f"S,2024SP,C{number},3,{grade}\n" for number, grade in enumerate(grades))
    campus.settings(f'grading.scale = "{scale}"')
    campus.deliver({"grades/all.csv": "student_id,term,course_id,credits,grade\n" + rows}).transcript()
    assert by_student(campus, "term_average, credits_earned, failed_credits")["S"] == expected


def test_a_blank_is_a_registration_until_its_grade_is_known_and_can_take_a_grade_back(campus):
    header, registered = (
        "student_id,term,course_id,grade\n",
        "select course_id, outcome from int_registrations order by 1",
    )
    campus.deliver({"grades/1.csv": header + "S,2023FA,M,\nS,2023FA,N,\n"})
    campus.deliver({"grades/2.csv": header + "S,2023FA,M,A\nS,2023FA,N,F\n"})
    assert campus.transcript("2023-10-01").work(registered) == [("M", None), ("N", None)]
    campus.deliver({"grades/2.csv": header + "S,2023FA,M,A\nS,2023FA,N,\n"})
    assert campus.transcript("2024-01-05").work(registered) == [("M", "passed"), ("N", None)]


def test_a_rejected_row_marks_its_student_incomplete(campus):
    rows = "".join(f"S{number},2023FA,M,3,B\n" for number in range(200)) + "S1,2023FA,N,three,F\n"
    campus.deliver({"grades/all.csv": "student_id,term,course_id,credits,grade\n" + rows}).transcript()
    assert campus.work("select student_id from student_terms where is_incomplete") == [("S1",)]


def test_a_rule_from_an_unknown_term_is_refused(campus):
    campus.settings('[[standing.rules]]\nfrom_term = "2030FA"')
    with pytest.raises(Refusal, match="2030FA"):
        campus.deliver({"grades/all.csv": "student_id,term,course_id,grade\nS,2023FA,M,A\n"}).transcript()
