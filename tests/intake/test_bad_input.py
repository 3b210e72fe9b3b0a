import pytest

from earlybell.intake import deliveries

HEADER = "student_id,term,course_id,credits,grade\n"
SOUND = "".join(f"G{number},2023FA,C1,3,70\n" for number in range(300))
PERCENT = 'grading.scale = "china-100"'


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"grades/fall.csv": HEADER + "S1,2023FA,C1,3,ZZ\n"}, ['"ZZ"', "fall.csv, line 2", "grade_scale"]),
        ({"grades/fall.csv": HEADER + "S1,2023FA,C1,3,85\n"}, ['"85"', "[grading]"]),
        ({"grades/fall.csv": HEADER + "S1,202410,C1,3,A\n"}, ['"202410"', "fall.csv", "calendar"]),
        ({"completions/c.csv": "student_id,term\nS1,2031FA\n"}, ['"2031FA"', "calendar"]),
        ({"grades/fall.csv": HEADER + "2.02301E+11,2023FA,C1,3,A\n"}, ["2.02301E+11", "fall.csv"]),
        ({"students/s.csv": "student_id;cohort\n2,02301E+11;x\n"}, ["2,02301E+11", "spreadsheet"]),
        ({"students/s.csv": "student_id\n0429\n", "grades/f.csv": HEADER + "429,2023FA,C1,3,A\n"}, ['"429"', "zero"]),
        ({"students/s.csv": "student_id\n429\n", "grades/f.csv": HEADER + "0429,2023FA,C1,3,A\n"}, ["s.csv", "zero"]),
        ({"grades/f.csv": HEADER + "07,2023FA,C1,3,A\n7,2024SP,C1,3,A\n"}, ["zero", "list both"]),
        ({"students/s.csv": "student_id\n110101200001011000\n"}, ["15 digits"]),
        ({"grades/f.csv": HEADER + "S1,2023FA,1-Mar,3,A\n"}, ['"1-Mar"', "spreadsheet"]),
        ({"courses/c.csv": "course_id\n007\n", "grades/f.csv": HEADER + "S1,2023FA,7,3,A\n"}, ["course_id", "zero"]),
        ({"grades/f.csv": "student_id,term,Course,grade\nS1,2023FA,C1,A\n"}, ["f.csv", 'course_id = "Course"']),
        ({"grades/f.csv": "student_id,term,course_id,grade,Grade\nS1,2023FA,C1,A,B\n"}, ["2 different columns"]),
        ({"statuses/s.csv": "student_id,from_date,status\nS1,2024-01-01,LOA\n"}, ['"loa"', "status.values"]),
        ({"calendar/t.csv": "term,start_date,end_date,train\nT,2024-01-01,2024-02-01,maybe\n"}, ['"maybe"']),
        ({"calendar/t.csv": "term,start_date,end_date\nT,2024-05-01,2024-02-01\n"}, ["before start_date"]),
        ({"calendar/t.csv": "term,start_date,end_date\nT,01/02/2024,05/06/2024\n"}, ["01/02/2024", "date_order"]),
        ({"term_records/t.csv": "student_id,term,term_gpa\nS1,2023FA,35\n"}, ['term_gpa "35"', "line 2"]),
        ({"activity/a.csv": "student_id,course_id,date,count\nS1,C1,2024-02-30,1\n"}, ['"2024-02-30" is not a date']),
        ({"activity/a.csv": "student_id,course_id,date,count\nS1,C1,2024-02-03,-1\n"}, ["whole number"]),
        ({"grades/f.csv": ""}, ["f.csv is empty"]),
        ({"grade/f.csv": HEADER}, ["Move it to inbox/grades/"]),
    ],
)
def test_a_refusal_names_the_cause_and_stores_nothing(office, files, words):
    said = office.refusal(files)
    assert [word for word in words if word not in said] == []
    assert not office.project.record.exists()


def test_every_problem_is_listed_and_counted_at_once(office):
    grades = HEADER + "S1,2023FA,C1,3,ZZ\nS2,2023FA,C1,3,ZZ\nS3,1999,C1,3,YY\n"
    said = office.refusal(
        {"grades/a.csv": grades, "grades/b.csv": grades + "S4,2023FA,C1,3,A\n", "courses/c.csv": "x,y\n"}
    )
    for words in ('"ZZ": 4 rows', '"YY": 2 rows', '"1999": 2 rows', "c.csv has no column for course_id"):
        assert words in said


def test_an_unreadable_calendar_is_not_buried_under_unknown_terms(office):
    said = office.refusal({"calendar/terms.csv": "term,from\nT,1\n", "grades/a.csv": HEADER + "S1,T,C1,3,A\n"})
    assert "not in the calendar" not in said


def test_zeros_lost_in_a_later_run_are_caught(office):
    office.deliver({"grades/g.csv": HEADER + "0429,2023FA,C1,3,A\n"})
    assert "leading zero" in office.refusal({"grades/g.csv": HEADER + "429,2024SP,C1,3,A\n"})


def test_zeros_lost_in_an_earlier_run_are_caught_unless_the_file_is_corrected(office):
    office.deliver({"grades/g.csv": HEADER + "429,2023FA,C1,3,A\n"})
    said = office.refusal({"students/s.csv": "student_id\n0429\n"})
    assert "leading zero" in said
    assert "grades/g.csv" in said
    office.deliver({"grades/g.csv": HEADER + "0429,2023FA,C1,3,A\n"}, accept=["g.csv"])
    office.deliver({"grades/h.csv": HEADER + "0429,2024SP,C1,3,A\n"})
    assert office.query("select distinct student_id from raw.grades where dropped_on is null") == [("0429",)]


def test_lost_zeros_can_be_put_back_by_a_setting(office):
    office.configure("reading.id_digits = 4")
    office.deliver({"students/s.csv": "student_id\n429\nX1\n", "grades/g.csv": HEADER + "0429,2023FA,C1,3,A\n"})
    assert office.query("select student_id from raw.students order by 1") == [("0429",), ("X1",)]


def test_ids_that_differ_by_a_zero_are_fine_when_the_roster_has_both(office):
    office.deliver({"students/s.csv": "student_id\n07\n7\n", "grades/g.csv": HEADER + "7,2023FA,C1,3,A\n"})
    assert office.query("select count(*) from raw.students") == [(2,)]


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("S1,2023FA,,3,70\n", "course_id is missing"),
        ("S1,2023FA,C1,three,70\n", 'credits "three" is not a number'),
        ("S1,2023FA,C1,-3,70\n", 'credits "-3" is not between'),
        ("S1,2023FA,C1,3,101\n", 'grade "101" is off the grade scale'),
        ("S1,2023FA,C1,3,70\nS1,2023FA,C1,3,71\n", "differ in grade"),
    ],
)
def test_a_broken_row_is_set_aside_and_counted(office, rows, reason):
    office.configure(PERCENT)
    delivery = office.deliver({"grades/g.csv": HEADER + rows + SOUND})[-1]
    rejected = office.query("select line, student_id, term, reason from raw.rejected_rows")
    assert [row[:3] for row in rejected] == [(line + 2, "S1", "2023FA") for line in range(rows.count("\n"))]
    assert reason in rejected[0][3]
    assert (delivery.rows_read, delivery.rows_loaded) == (300 + len(rejected), 300)
    assert office.query("select count(*) from raw.grades") == [(300,)]


def test_over_one_row_in_a_hundred_refuses_the_file(office):
    office.configure(PERCENT)
    ninety_nine = "".join(SOUND.splitlines(keepends=True)[:99])
    office.deliver({"grades/a.csv": HEADER + ",2023FA,C1,3,70\n" + ninety_nine})
    assert "2 broken of 101 rows" in office.refusal({"grades/b.csv": HEADER + ",2023FA,C1,3,70\n" * 2 + ninety_nine})


@pytest.mark.parametrize(
    "mended", [{"grades/g.csv": HEADER + SOUND}, {"grades/fix.csv": HEADER + "S1,2023FA,C1,3,9\n"}]
)
def test_a_rejected_row_stops_counting_once_it_is_mended(office, mended):
    office.configure(PERCENT)
    office.deliver({"grades/g.csv": HEADER + "S1,2023FA,C1,3,999\n" + SOUND})
    office.deliver({"grades/g.csv": HEADER + "S1,2024SP,C1,3,70\n"})
    assert office.query("select student_id from raw.rejected_rows") == [("S1",)]
    office.deliver(mended)
    assert office.query("select student_id from raw.rejected_rows") == []


def test_a_rejected_grade_loads_once_the_grade_scale_explains_it(office):
    office.configure(PERCENT)
    office.deliver({"grades/g.csv": HEADER + "S1,2023FA,C1,3,-1\n" + SOUND})
    office.deliver({"grade_scale/s.csv": "grade,outcome\n-1.0,withdrawn\n"})
    assert office.query("select count(*), (select count(*) from raw.rejected_rows) from raw.grades") == [(301, 0)]


def test_what_is_odd_but_ordinary_loads(office):
    office.configure(PERCENT)
    files = {
        "grades/g.csv": "student_id,term,course_id,grade,remark,credits\n"
        "S1,2023FA,C1,60,,\nS1,2023FA,C1,60.0,,\nS1,2023FA,C1,,,\nS1,2023FA,C2,-1,缓考,0\nS1,2023FA,C3,,seen,\n,,,,,12\n",
        "students/s.csv": "student_id,cohort\nS9,1987FA\n",
        "registrations/r.csv": "student_id,term,course_id,section,registered_on,withdrawn_on\n"
        "S1,2023FA,C1,lecture,2023-08-01,2023-07-01\nS1,2023FA,C1,lab,2023-08-01,2023-07-01\n",
        "completions/c.csv": "student_id,term\nS1,2023FA\nS1,2024SP\n",
        "submissions/none.csv": "student_id,term,course_id,assessment_id,date\n",
        "grades/~$g.xlsx": "lock",
        "grades/.~lock.g.csv#": "lock",
        "grades/next.csv.part": "half",
    }
    assert [delivery.rows_rejected for delivery in office.deliver(files)] == [0] * 6
    assert office.query("select course_id, grade from raw.grades order by 1") == [
        ("C1", "60"),
        ("C2", "-1"),
        ("C3", None),
    ]


def test_headings_and_sums_go_and_data_that_resembles_them_stays(office):
    files = {
        "grades/g.csv": "course_id,student_id,term,credits,grade\nSum,S1,2023FA,3,\n,,,3,\nTotal,,,3,\n",
        "grades/h.csv": HEADER + "Faculty of Law,,,,\nS2,2023FA,C1,3,A\nS2 Total,2023FA,,3,\nOverall,,,3,4.0\n",
        "courses/c.csv": "course_id,title\nSUM 101,\nMATH 101,\n",
        "students/s.csv": "student_id,name\n110101200001011000,x\n110101200001011001,y\nPrinted by the registrar,\n",
    }
    assert [(d.rows_read, d.rows_loaded) for d in office.deliver(files)[1:]] == [(2, 2), (1, 1), (1, 1), (2, 2)]


def test_per_cent_held_as_fractions_is_refused(office):
    office.configure(PERCENT)
    assert "no grade above 0.85" in office.refusal({"grades/g.csv": HEADER + "S1,2023FA,C1,3,0.85\nS1,2023FA,C2,3,0\n"})


def test_an_official_gpa_may_pass_the_top_grade(office):
    office.deliver({"term_records/t.csv": 'student_id,term,term_gpa\nS1,2023FA,"4,333"\n'})
    assert office.query("select term_gpa from raw.term_records") == [(4.333,)]


def test_a_column_that_no_list_names_is_nowhere_in_the_record(office):
    office.configure('students = { predictors = ["Entry score"], audit = ["zip"] }')
    roster = "".join(f"x;S{number};3,5;01234\n" for number in range(400))
    office.deliver(
        {"students/s.csv": "name;student_id;entry_score;ZIP\nPrivate;Secret;S0;1;2\nPrivate;S999;;\n" + roster}
    )
    assert office.query("select name, value from raw.student_attributes where student_id = 'S1' order by 1") == [
        ("Entry score", "3.5"),
        ("zip", "01234"),
    ]
    assert office.query("select line, student_id from raw.rejected_rows") == [(2, None)]
    stored = b"".join(path.read_bytes() for path in office.project.state.rglob("*.*"))
    assert b"Private" not in stored
    assert b"Secret" not in stored


def test_a_misspelt_attribute_is_named(office):
    office.configure('students.audit = ["rase"]')
    assert "Did you mean race?" in office.refusal({"students/s.csv": "student_id,race\nS1,x\n"})


def test_a_new_scale_must_explain_files_that_have_left_the_inbox(office):
    office.deliver({"grades/g.csv": HEADER + "S1,2023FA,C1,3,B+\n"})
    (office.project.inbox / "grades/g.csv").unlink()
    office.configure(PERCENT)
    assert "grades/g.csv, delivered earlier, has B+" in office.refusal()
    assert len(deliveries(office.project)) == 2
