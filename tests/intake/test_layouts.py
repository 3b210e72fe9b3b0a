import io
from datetime import date

import openpyxl
import pytest

from earlybell.refusal import Refusal
from earlybell.settings import load_settings


def calendar(*terms):
    return {"calendar/more.csv": "term,start_date,end_date\n" + "".join(f"{t},2023-09-01,2024-01-10\n" for t in terms)}


def test_banner_keeps_every_sequence_and_its_repeat_flag(office):
    header = "PIDM,TERM_CODE,CRN,SUBJ_CODE,CRSE_NUMB,REPEAT_COURSE_IND".replace(",", ",SHRTCKN_")
    export = f"SHRTCKN_{header},SHRTCKG_SEQ_NO,SHRTCKG_GRDE_CODE_FINAL,SHRTCKG_CREDIT_HOURS\n"
    office.deliver({"grades/b.csv": export + "1,2023FA,9,MATH,101,A,10,B,3\n1,2023FA,9,MATH,101,,9,F,3\n"})
    assert office.query("select course_id, sequence, grade, repeat_flag from raw.grades order by 2") == [
        ("MATH 101", 9, "F", None),
        ("MATH 101", 10, "B", "gpa_only"),
    ]


def test_peoplesoft_rows_that_are_no_enrolment_are_void(office):
    export = """\
EMPLID,ACAD_CAREER,STRM,CLASS_NBR,SUBJECT,CATALOG_NBR,UNT_TAKEN,CRSE_GRADE_OFF,INCLUDE_IN_GPA,STDNT_ENRL_STATUS
01,UGRD,2023FA,1,MATH, 101,3, ,Y,D
01,UGRD,2023FA,1,MATH, 101,3,B,Y,E
01,UGRD,2023FA,2,ART,5,3,DRP,Y,D
02,GRAD,2023FA,3,ART,500,3,C,N,E
"""
    office.deliver({"grades/p.csv": export})
    assert office.query("select career, course_id, grade, repeat_flag, is_void from raw.grades order by line") == [
        ("undergraduate", "MATH 101", "B", None, False),
        ("undergraduate", "ART 5", "DRP", None, True),
        ("graduate", "ART 500", "C", "no_gpa", False),
    ]


def test_pdp_has_numbers_for_grades_a_for_audit_and_labs(office):
    export = """\
Student GUID,Academic Year,Academic Term,Course Prefix,Course Number,Section ID,Grade,Number of Credits Attempted
7,2023-24,FALL,BIO,101,1,2.5,3
7,2023-24,FALL,BIO,101,1,4,1
7,2023-24,FALL,ART,110,1,A,3
"""
    office.deliver(calendar("2023-24 FALL") | {"grades/pdp.csv": export})
    assert office.query("select section, grade, points, credits from raw.grades order by line") == [
        ("1 / 3", "2.5", 2.5, 3),
        ("1 / 1", "4", 4, 1),
        ("1", "AU", None, 3),
    ]


def test_a_qiangzhi_retake_belongs_to_the_term_in_which_it_was_taken(office):
    export = "学号,开课学期,课程编号,成绩,学分,考试性质,补重学期\n"
    export += "01,T1,MA,40,4,正常考试,\n01,T1,MA,50,4,补考,T2\n01,T1,MA,良好,4,重修,T2\n"
    office.configure('grading.scale = "china-100"')
    office.deliver(calendar("T1", "T2") | {"grades/q.csv": export.encode("gb18030")})
    assert office.query("select term, sitting, grade from raw.grades order by line") == [
        ("T1", "regular", "40"),
        ("T1", "makeup", "50"),
        ("T2", "retake", "良好"),
    ]


@pytest.mark.parametrize(("name", "course"), [("logs_MA1.5_20231101-0900.csv", "MA1.5"), ("log.csv", "Algebra")])
def test_a_moodle_log_gives_up_its_ids_and_never_its_names(office, name, course):
    export = """\
Time,User full name,Event context,Component,Event name,Description,Origin,IP address
"16/10/23, 14:05",Hidden Name,Course: Algebra,System,Course viewed,The user with id '42' viewed it.,web,192.0.2.1
"16/10/23, 14:06",Hidden Name,Quiz: One,Quiz,Attempt started,The user with id '42' has started.,web,192.0.2.1
"16/10/23, 14:09",Hidden Name,Quiz: One,Quiz,Attempt viewed,The user with id '42' has viewed it.,web,192.0.2.1
"16/10/23, 23:00",-,Course: Algebra,System,User graded,The user with id '-1' updated the grade.,cli,
"""
    office.deliver({f"activity/{name}": export})
    assert office.query("select student_id, course_id, date, event, count from raw.activity order by line") == [
        ("42", course, date(2023, 10, 16), "System", 1),
        ("42", course, date(2023, 10, 16), "Quiz", 2),
    ]
    stored = b"".join(path.read_bytes() for path in office.project.state.rglob("*.*"))
    assert b"Hidden" not in stored
    assert b"192.0.2" not in stored


def test_a_moodle_logstore_needs_the_campuss_time_zone(office):
    export = {
        "activity/log.csv": "userid,courseid,component,action,timecreated\n4,2,core,viewed,1697500000\n0,0,a,b,1\n"
    }
    assert "time_zone" in office.refusal(export)
    office.configure('reading.time_zone = "Asia/Shanghai"')
    office.deliver()
    assert office.query("select student_id, date from raw.activity") == [("4", date(2023, 10, 17))]


def test_settings_map_any_layout_and_leave_files_in_our_own_alone(office):
    office.configure("""
        [columns.grades]
        student_id = { column = "Mail", pattern = '^(\\w+)@' }
        term = "{Year}{Season}"
        course_id = ["Subject", "No."]
        credits = { value = "5" }
        grade.values = { Excellent = "A" }
    """)
    theirs = "MAIL,year,Season,Subject,No.,Grade\ns1@example.edu,2023,FA,MATH,101,excellent\n"
    office.deliver({"grades/a.csv": theirs, "grades/b.csv": "Student ID,Term,Course-ID,Grade\ns2,2024SP,C1,B\n"})
    assert office.query("select student_id, term, course_id, credits, grade from raw.grades order by 1") == [
        ("s1", "2023FA", "MATH 101", 5, "A"),
        ("s2", "2024SP", "C1", 5, "B"),
    ]


def test_credits_are_never_lost_to_a_usual_header_or_a_misspelt_setting(office):
    office.deliver({"grades/a.csv": "student_id,term,course_id,Credit Hours,grade\nS1,2023FA,C1,4,A\n"})
    assert office.query("select credits from raw.grades") == [(4,)]
    office.configure('columns.grades.credits = "Wieght"')
    said = office.refusal({"grades/b.csv": "student_id,term,course_id,Weight,grade\nS2,2023FA,C1,4,A\n"})
    assert "grades/b.csv has no column for credits (Wieght" in said
    assert 'credits = "Weight"' in said


def test_a_wide_sheet_gives_a_row_per_grade(office):
    office.configure("""
        [exports."grades/wide/*"]
        wide = true
        not_courses = ["Name"]
        columns = { student_id = "No", term = "{file}" }
    """)
    office.deliver({"grades/wide/2023FA.csv": "No,Name,C1,C2\nS1,x,A,\nS2,y,-,F\n"})
    assert office.query("select student_id, term, course_id, grade, line from raw.grades order by line") == [
        ("S1", "2023FA", "C1", "A", 2),
        ("S2", "2023FA", "C2", "F", 3),
    ]


def test_every_sheet_with_the_headers_is_read(office):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes on this export"])
    for term, grade in (("2023FA", "A"), ("2024SP", "ZZ")):
        sheet = book.create_sheet(term)
        sheet.append(["student_id", "term", "course_id", "grade"])
        sheet.append([1001, term, "C1", grade])
    book.save(saved)
    assert "grades/all.xlsx, sheet 2024SP, line 2" in office.refusal({"grades/all.xlsx": saved.getvalue()})
    office.deliver({"grade_scale/more.csv": "grade,outcome\nzz,Passed\n"})
    assert office.query("select student_id, grade from raw.grades order by term") == [("1001", "A"), ("1001", "ZZ")]


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ('columns.grade.term = "T"', "grade is not a kind of export. Use grades"),
        ('columns.grades.studentid = "T"', "Use student_id"),
        ('columns.grades.term = { column = "T", pattern = "(" }', "not a regular expression"),
        ('exports.students.mode = "snapshot"', "never drops rows"),
        ('reading.time_zone = "Mars"', "not a time zone"),
        ('reading.encoding = "rot13"', "not an encoding"),
    ],
)
def test_a_wrong_setting_is_named(office, setting, words):
    office.configure(setting)
    with pytest.raises(Refusal, match=words):
        load_settings(office.project.settings_file)
