"""Weekly dropout on small campuses whose every day is known."""

import shutil
from datetime import date, timedelta

import pytest

from earlybell.database import connect

START = date(2024, 8, 26)
STUDENTS = [f"s{number:02}" for number in range(12)]
COURSES = ["MATH", "HIST", "ART", "LAW"]


def day(number):
    return START + timedelta(number)


def csv(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def is_active(student, course, number):
    """Everybody visits MATH and HIST every other day, but for week 3, a holiday. ART does not use the platform,
    and LAW's export stops after day 27. s00 leaves MATH after day 7, as do s01, who has a grade, and s02, who
    withdraws. s03 moves to MATH's second site."""
    if course == "ART" or (course == "LAW" and number > 27) or 14 <= number < 21:
        return False
    return number % 2 == 1 and not (course == "MATH" and student in STUDENTS[:3] and number > 7)


def activity(days):
    rows = [
        (student, "MATH-LAB" if (student, course) == ("s03", "MATH") and number > 7 else course, day(number), "page", 3)
        for student in STUDENTS
        for course in COURSES
        for number in days
        if is_active(student, course, number)
    ]
    return csv("student_id,course_id,date,event,count", rows)


def exports():
    registrations = [
        (student, "2024FA", course, day(-30), day(20) if (student, course) == ("s02", "MATH") else "")
        for student in STUDENTS
        for course in COURSES
    ]
    handed_in = [(s, "2024FA", "HIST", "essay", day(8), 20 if s == "s05" else 80, day(22)) for s in STUDENTS[5:]]
    spring = [(student, "2024SP", "BASE") for student in STUDENTS]
    return {
        "courses/courses.csv": "course_id,same_as\nMATH-LAB,MATH\n",
        "grades/spring.csv": csv("student_id,term,course_id,grade", [(*key, "B") for key in spring]),
        "grades/fall.csv": f"student_id,term,course_id,grade,recorded_on\ns01,2024FA,MATH,A,{day(9)}\n",
        "registrations/fall.csv": csv(
            "student_id,term,course_id,registered_on,withdrawn_on",
            [*registrations, ("late", "2024FA", "MATH", day(40), "")],
        ),
        "assessments/fall.csv": csv(
            "term,course_id,assessment_id,due_date",
            [("2024FA", "HIST", "essay", day(10)), ("2024FA", "ART", "on paper", day(10))],
        ),
        "submissions/fall.csv": csv("student_id,term,course_id,assessment_id,date,score,scored_on", handed_in),
        "activity/spring.csv": csv(
            "student_id,term,course_id,date", [(*key, day(n)) for key in spring for n in range(-223, -108, 3)]
        ),
        "activity/weeks-1-4.csv": activity(range(28)),
        "activity/weeks-4-6.csv": activity(range(21, 42)),
    }


def weekly(campus, columns, student, course, model="weekly_features"):
    return campus.work(
        f"select {columns} from {model} inner join int_tracked_registrations using (registration_key) "
        f"where student_id = '{student}' and course_id = '{course}' order by week",
    )


@pytest.fixture(scope="module")
def week_six(new_campus):
    """Run a fortnight after the last day of activity, as when the export is late."""
    return new_campus().deliver(exports()).run(day(55))


@pytest.fixture(scope="module")
def first_term(new_campus):
    """With no finished term to learn from, the first four weeks of every running course are examples."""
    files = exports()
    del files["activity/spring.csv"]
    return new_campus().deliver(files).transcript(str(day(55)), "+weekly_features")


def test_only_the_student_who_drifted_away_is_warned(week_six):
    assert week_six.rows("select student_id, course_id, kind, level, probability, reasons from warnings") == [
        (
            *("s00", "MATH", "does_not_pass", "yellow", None),
            "no activity for 27 days, not counting quiet weeks, while 90% of the class was active",
        )
    ]


def test_a_history_of_many_weeks_but_few_students_trains_no_model(week_six):
    reasons = week_six.rows("select skipped_because from models where task = 'dropout'")
    assert reasons == [("only 12 outcomes are known, and 200 are needed",)] * 2


def test_a_late_export_stops_the_weeks_at_its_last_day(week_six):
    assert week_six.work("select distinct week from dropout_reasons") == [(6,)]


def test_a_holiday_is_cut_out_of_time(first_term):
    assert weekly(first_term, "is_quiet, study_week, active_days_14, days_inactive", "s04", "MATH")[:4] == [
        (False, 1, 3, 1),
        (False, 2, 7, 0),
        (True, 2, 7, 0),
        (False, 3, 8, 0),
    ]


def test_a_course_off_the_platform_has_no_activity_and_no_missed_work(first_term):
    assert set(weekly(first_term, "days_inactive, missed, was_active", "s04", "ART")) == {(None, 0, False)}


def test_overlapping_exports_count_once_and_other_courses_are_summarised(week_six):
    query = """
        select day, count, other_mean, other_max, other_min
        from daily_series inner join int_tracked_registrations using (registration_key)
        where student_id = 's00' and course_id = 'HIST' and channel = 'event page' and day in (1, 16)
        order by day"""
    # Day 16 on the class's clock is the calendar's day 23, which both files hold.
    assert week_six.work(query) == [(1, 3, 2, 3, 0), (16, 3, 1, 3, 0)]


def test_work_and_its_score_count_from_the_days_on_which_they_were_known(first_term):
    assert weekly(first_term, "days_since_hand_in, share_of_top_score", "s05", "HIST")[:4] == [
        (None, None),
        (5, None),
        (12, None),
        (19, 0.25),
    ]
    assert weekly(first_term, "missed, days_to_deadline", "s04", "HIST")[:2] == [(0, 4), (1, 29)]


def test_a_new_week_rebuilds_only_its_own_term_and_a_correction_its_own(week_six, campus):
    def marked_terms():
        return campus.work(
            "select distinct term from weekly_features inner join int_terms using (term_index) where courses = 99"
        )

    shutil.copytree(week_six.folder, campus.folder, dirs_exist_ok=True)
    with connect(campus.project.working_database) as connection:
        connection.execute("update weekly_features set courses = 99")
    campus.deliver(
        {
            "activity/week-7.csv": activity(range(42, 46)) + f"s00,MATH,{day(45)},forum,1\n",
            "submissions/overdue.csv": f"student_id,term,course_id,assessment_id,date\ns00,2024SP,BASE,a,{day(43)}\n",
        }
    ).transcript(str(day(55)), "+dropout_reasons")
    assert marked_terms() == [("2024SP",)]
    # The export ends in midweek, on the day that the student came back.
    query = "select week, days_inactive from dropout_reasons where student_id = 's00' and course_id = 'MATH'"
    assert campus.work(query) == [(6, None)]

    campus.deliver({"activity/spring-2.csv": f"student_id,term,course_id,date\ns00,2024SP,BASE,{day(-222)}\n"})
    campus.transcript(str(day(55)), "+weekly_features")
    assert marked_terms() == []
    assert weekly(campus, "active_days_7", "s00", "BASE")[0] == (4,)


def test_both_definitions_of_silence_and_their_imbalance(campus):
    """A course of six weeks. s00 stops after day 9, and s01 keeps visiting but hands nothing in at the end."""
    visits = [(s, "MATH", day(n)) for s in STUDENTS for n in range(1, 60, 2) if s != "s00" or n <= 9]
    campus.deliver(
        {
            "grades/spring.csv": "student_id,term,course_id,grade\ns00,2024SP,BASE,B\n",
            "registrations/fall.csv": csv(
                "student_id,term,course_id,end_date",
                [*((s, "2024FA", "MATH", day(41)) for s in STUDENTS), ("s00", "2024FA", "ART", "")],
            ),
            "activity/fall.csv": csv("student_id,course_id,date", [*visits, ("s00", "ART", day(70))]),
            "assessments/fall.csv": f"term,course_id,assessment_id,due_date\n2024FA,MATH,exam,{day(40)}\n",
            "submissions/fall.csv": csv(
                "student_id,term,course_id,assessment_id,date",
                [(s, "2024FA", "MATH", "exam", day(39)) for s in STUDENTS[2:]],
            ),
        }
    ).transcript(models="+dropout_imbalance")

    def goes_silent(student):
        return [silent for (silent,) in weekly(campus, "goes_silent", student, "MATH", "int_weekly_silence")]

    assert goes_silent("s00") == [False, True, True, *[None] * 3]
    assert goes_silent("s01") == [*[False] * 4, True, False]
    assert campus.work("select week, imbalance_ratio from dropout_imbalance where dropouts > 0") == [
        (2, 11),
        (3, 11),
        (5, 10),
    ]


def test_classmates_with_different_end_dates_have_one_row_a_week_in_midweek(campus):
    registrations = [(s, "2024FA", "MATH", day(20) if s == "s00" else "") for s in STUDENTS]
    campus.deliver(
        {
            "grades/spring.csv": "student_id,term,course_id,grade\ns00,2024SP,BASE,B\n",
            "registrations/fall.csv": csv("student_id,term,course_id,end_date", registrations),
            "activity/fall.csv": csv(
                "student_id,course_id,date", [(s, "MATH", day(n)) for s in STUDENTS for n in range(31)]
            ),
        }
    ).transcript(models="+int_weekly_silence")
    assert weekly(campus, "week", "s00", "MATH", "int_weekly_silence") == [(1,), (2,), (3,)]
    assert weekly(campus, "week", "s01", "MATH", "int_weekly_silence") == [(1,), (2,), (3,), (4,)]
