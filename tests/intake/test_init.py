import tomllib
from datetime import date

import pytest
from typer.testing import CliRunner

from earlybell.cli import app
from earlybell.drafting.calendar import draft_calendar
from earlybell.drafting.recognition import recognise
from earlybell.drafting.scale import draft_grading
from earlybell.intake import take_in
from earlybell.project import Project
from earlybell.refusal import Refusal
from earlybell.settings import Settings, load_settings

RAW = """\
Transcript extract
Stu No,Full Name,Year,Semester,Subject,Catalog Nbr,Cr Hrs,Letter Grade
001,x,2023,Fall,MATH,101,3,B
001,x,2024,Spring,NURS,200,4,WD
"""


def earlybell(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


@pytest.fixture
def started(tmp_path):
    def started(text):
        (tmp_path / "extract 2024.csv").write_text(text)
        return Project.at(tmp_path / "p"), earlybell("init", tmp_path / "p", tmp_path / "extract 2024.csv")

    return started


def test_a_raw_export_loads_on_the_drafts_alone(started):
    project, said = started(RAW)
    assert "Then: earlybell run" in said
    assert (project.inbox / "grades/extract 2024.csv").stat().st_mode & 0o077 == 0
    settings = load_settings(project.settings_file)
    assert tomllib.loads(project.settings_file.read_text())["dimensions"]["prefixes"] == {
        "MATH": "quantitative",
        "NURS": "major",
    }
    assert "2 rows" in earlybell("check", project.root)
    assert not project.state.exists()
    (project.inbox / "grades/extract 2025.csv").write_text(RAW.replace("001", "002"))
    loaded = take_in(project, settings, None)
    assert [delivery.kind for delivery in loaded] == ["calendar", "grade_scale", "grades", "grades"]
    assert (loaded[2].terms, "credits" in loaded[2].columns) == (["2023 Fall", "2024 Spring"], True)
    assert "extract 2025.csv" in earlybell("unload", project.root)
    assert "Unloaded delivery 4" in earlybell("unload", project.root, "extract 2025.csv")


def test_a_grade_that_only_the_user_can_explain_is_left_open(started):
    project, said = started(RAW.replace("WD", "WF"))
    assert "outcome is missing" in said
    with pytest.raises(Refusal, match="grade_scale"):
        earlybell("check", project.root)


def test_init_again_overwrites_nothing(started):
    project, _ = started(RAW)
    project.settings_file.write_text(project.settings_file.read_text().replace('"major"', '"practical"  # mine'))
    before = {path: path.read_bytes() for path in project.root.rglob("*.*")}
    started(RAW)
    with pytest.raises(Refusal, match="exists and differs"):
        started(RAW + "002,y,2023,Fall,MATH,101,3,A\n")
    assert {path: path.read_bytes() for path in project.root.rglob("*.*")} == before


def test_lost_zeros_are_drafted_back(started):
    project, said = started(RAW + "1,x,2024,Spring,ART,100,3,A\n")
    assert (load_settings(project.settings_file).reading.id_digits, "Then: earlybell run" in said) == (3, True)


@pytest.mark.parametrize(
    "written",
    [
        'grading = { repeats = "all" }\nexports = {}\ndimensions = { prefixes = { ART = "general" } }',
        'grading.repeats = "all"\nexports.grades.mode = "changes"\ngrading.decimals = 3\nexports.courses.decimal = "."',
    ],
)
def test_drafts_join_settings_however_they_were_written(started, tmp_path, written):
    (tmp_path / "p").mkdir()
    (tmp_path / "p/earlybell.toml").write_text(written)
    project, said = started(RAW)
    grading = load_settings(project.settings_file).grading
    assert (grading.repeats, grading.scale, "Then: earlybell run" in said) == ("all", "us-letter", True)


def test_drafts_hold_no_formula(started):
    project, _ = started(RAW.replace("WD", "=1+1"))
    assert "\n'=1+1," in next((project.inbox / "grade_scale").iterdir()).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("x", "term,start_date,end_date", "calendar"),
        ("x", "Term Code,Begins,Ends", "calendar"),
        ("x", "grade,outcome,points", "grade_scale"),
        ("x", "course_id,title,credits", "courses"),
        ("x", "student_id,cohort,program,adviser,sex", "students"),
        ("x", "student_id,sat,act\n1,1200,24", "students"),
        ("x", "student_id,from_date,status", "statuses"),
        ("registrar", "student_id,term,course_id,grade", "grades"),
        ("midterms", "student_id,term,course_id,grade", "interim_grades"),
        ("midterms", "student_id,term,course_id,credits,grade", "interim_grades"),
        ("graduate_grades", "student_id,term,course_id,grade", "grades"),
        ("x", "student_id,term,course_id,credits", "registrations"),
        ("x", "student_id,term,course_id,grade,registered_on,instructor", "grades"),
        ("x", "student_id,term,term_gpa", "term_records"),
        ("graduate_gpas", "student_id,term,term_gpa", "term_records"),
        ("degrees", "student_id,term,program", "completions"),
        ("x", "student_id,term,course_id,date,event", "activity"),
        ("x", "term,course_id,assessment_id,due_date", "assessments"),
        ("x", "student_id,term,course_id,assessment_id,date,score", "submissions"),
        ("x", "student_id,date,outcome", "follow_ups"),
        ("x", "id,name,ALG,BIO,LAW\n1,x,5.5,,7", "grades"),
        ("x", "userid,courseid,component,action,timecreated", "activity"),
    ],
)
def test_kinds_are_recognised(tmp_path_factory, name, content, kind):
    path = tmp_path_factory.mktemp("x") / f"{name}.csv"
    path.write_text(content + "\n")
    assert recognise(path, Settings()).kind.name == kind


@pytest.mark.parametrize(
    ("terms", "months"),
    [
        ({"2023FA": 9, "2024SP": 9, "2024SU": 1}, "2023-08 2024-01 2024-05"),
        ({"Fall 2018-19": 9, "Spring 2018-19": 9}, "2018-08 2019-01"),
        ({"2023-2024-1": 9, "2023-2024-2": 9}, "2023-08 2024-01"),
        ({"202310": 9, "202320": 9, "202330": 1, "202410": 9}, "2023-08 2024-01 2024-05 2024-08"),
        ({"202410": 9, "202420": 9, "202510": 9}, "2023-08 2024-01 2024-08"),
        ({"2231": 9, "2234": 1, "2237": 9}, "2023-01 2023-05 2023-08"),
        ({"WS23/24": 9, "SoSe 2024": 9}, "2023-10 2024-04"),
        ({"2015": 9, "2016": 9}, "2015-09 2016-09"),
        ({"first": 9}, ""),
    ],
)
def test_the_drafted_calendar_puts_terms_in_order(terms, months):
    rows = draft_calendar(terms, today=date(2025, 1, 2))
    assert ([row[0] for row in rows], " ".join(row[1][:7] for row in rows)) == (list(terms), months)
    assert [row[3] == "short" for row in rows] == [size == 1 for size in terms.values()]


@pytest.mark.parametrize(
    ("grades", "grading"),
    [
        ("A B C F W", {"scale": "us-letter"}),
        ("A C E FX", {"scale": "ects"}),
        ("1.3 2.7 5", {"scale": "germany"}),
        ("3 4 5 ЗАЧТЕНО", {"scale": "russia-5"}),
        ("45 55 良好", {"scale": "china-100"}),
        ("45 55 68", {"scale": "uk-100"}),
        ("4.5 9.1 P", {"minimum": 0, "maximum": 10, "pass_mark": 5}),
    ],
)
def test_the_drafted_scale(grades, grading):
    assert draft_grading(dict.fromkeys(grades.split(), 1)) == grading
