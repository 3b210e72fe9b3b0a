import re
import shutil
import subprocess
import sys

import openpyxl
import pytest

from earlybell.commands.export import export
from earlybell.database import connect
from earlybell.refusal import Refusal
from earlybell.report import write_report
from earlybell.report.packing import unpack
from earlybell.report.source import opened

EVERYONE = {f"S{number:02}" for number in range(1, 36)}


def text_of(page):
    """Without the chart library and the scripts' digests, in whose base64 anything may turn up."""
    return re.sub(r'(id="pack-plotly">|sha256-)[\w+/=]+', "", unpack(page.read_text(encoding="utf-8")))


def students_in(page):
    return set(re.findall(r"\bS\d\d\b", text_of(page)))


def sheet(file, title="Warnings"):
    heading, *rows = openpyxl.load_workbook(file)[title].rows
    return [{name.value: cell for name, cell in zip(heading, row, strict=True)} for row in rows]


def warned_in(file):
    return {(row["student_id"].value, row["Course"].value) for row in sheet(file)}


@pytest.fixture(scope="module")
def exported(published, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    for by in ("adviser", "program", "instructor"):
        export(published.folder, by=by, out=folder / by)
    export(published.folder, summary=True, out=folder / "summary")
    return folder


@pytest.fixture
def changed(published, tmp_path):
    def change(statements):
        copy = shutil.copy(published.project.warehouse, tmp_path)
        with connect(copy) as connection:
            connection.execute(statements)
        return tmp_path

    return change


def test_each_adviser_gets_their_own_students_whatever_their_name(exported):
    assert {page.stem: students_in(page) for page in exported.glob("adviser/*.html")} == {
        "adviser-A-B": {"S01"},
        "adviser-A-B~2": EVERYONE - {"S01", "S02", "S03", "S04"},
        "adviser-a-b~3": {"S02", "S03"},
        "no-adviser": {"S04"},
    }
    caseload = sheet(exported / "adviser/adviser-a-b~3.xlsx", "Caseload")
    assert [row["student_id"].value for row in caseload] == ["S02", "S03"]


def test_programmes_share_out_every_open_warning_once(published, exported):
    found = [row["warning_id"].value for file in exported.glob("program/*.xlsx") for row in sheet(file)]
    assert sorted(found) == [warning for (warning,) in published.rows("select warning_id from warnings order by 1")]
    assert students_in(exported / "program/program-Tiny.html") == {"S33", "S34", "S35"}


def test_an_instructor_gets_only_their_own_sections_warnings(exported):
    folder = exported / "instructor"
    assert warned_in(folder / "instructor-Odd.xlsx") == {("S01", "MATH2")}
    assert warned_in(folder / "instructor-Even.xlsx") == {("S06", "MATH2")}
    assert warned_in(folder / "instructor-Other.xlsx") == {("S01", "ART2"), ("S05", "MATH1")}
    assert students_in(folder / "instructor-Even.html") == {
        student for student in EVERYONE if int(student[1:]) % 2 == 0
    }


def test_an_instructor_learns_nothing_of_the_rest_of_a_record(exported):
    advised, taught = (
        text_of(exported / "adviser/adviser-A-B~2.html"),
        text_of(exported / "instructor/instructor-Other.html"),
    )
    for private in ("failed this course in 2023FA", '"term_gpa":[', '"grade":[', "[0.37"):
        assert private in advised
        assert private not in taught
    assert {row["Reasons"].value for row in sheet(exported / "instructor/instructor-Other.xlsx")} == {
        "failing at mid-term, with F"
    }


def test_an_instructor_is_not_told_of_a_leave(changed):
    folder = changed("""
        update students set status = 'leave' where student_id = 'S05';
        update warnings set status = 'resolved', resolved_because = 'on leave' where student_id = 'S05';
        update warning_history set status = 'resolved' where student_id = 'S05';
    """)
    export(folder, by="instructor", out=folder / "out")
    page = text_of(folder / "out/instructor-Other.html")
    assert '"no longer applies"' in page
    assert not re.search('"(on )?leave"', page)


def test_a_student_is_not_called_better_because_one_warning_ended(changed):
    folder = changed("""
        update warning_history set changed_on = '2024-09-01', level = if(student_id = 'S02', 'yellow', level)
        where student_id != 'S03';
        update warnings set level = 'yellow' where student_id = 'S04';
        update warnings set status = 'resolved' where (student_id, course_id) in (('S01', 'ART2'), ('S06', 'MATH2'));
        insert into warning_history by name
        select warning_id, status, 2 as run_id, '2024-10-06' as changed_on from warnings where status = 'resolved';
    """)
    with opened(folder / "warehouse.duckdb", "university") as source:
        changes = {row["student_id"]: row["change"] for row in source.rows("from roll where change is not null")}
    assert changes == {"S02": "worse", "S03": "new", "S04": "better", "S06": "resolved"}


def test_the_summary_holds_no_student_and_no_small_count(published, exported):
    summary = text_of(exported / "summary/summary.html")
    assert students_in(published.folder / "report/index.html") == EVERYONE
    assert students_in(exported / "summary/summary.html") == set()
    assert not re.search("Name\\d|Núñez|Tiny", summary)
    assert "&lt;10 of 35 students" in summary


def test_audit_values_of_students_are_in_no_report(published):
    assert "secret" not in text_of(published.folder / "report/index.html")


def test_text_stays_text_in_a_spreadsheet(published, exported):
    sheets = [sheet(file, title) for file in exported.glob("adviser/*.xlsx") for title in ("Caseload", "Warnings")]
    cells = [cell for rows in sheets for row in rows for cell in row.values()]
    assert {"=1+1", "<r>&</r>", published.script, published.program} <= {cell.value for cell in cells}
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]


def test_only_the_owner_can_read_what_is_written(published, exported):
    files = [published.folder / "report/index.html", *exported.glob("*/*")]
    assert {file.stat().st_mode & 0o777 for file in files} == {0o600}
    assert sorted(path.name for path in exported.iterdir()) == ["adviser", "instructor", "program", "summary"]


def test_an_export_never_mixes_with_or_replaces_an_earlier_one(published, exported):
    with pytest.raises(Refusal, match="already holds something"):
        export(published.folder, by="program", out=exported / "adviser")
    for _ in range(2):
        export(published.folder, summary=True)
    assert {path.name for path in published.folder.glob("export/*")} == {"2024-10-06-summary", "2024-10-06-summary~2"}


def test_what_cannot_be_exported_is_refused_with_the_cause(published, changed, tmp_path):
    with pytest.raises(Refusal, match="Give either"):
        export(published.folder)
    with pytest.raises(Refusal, match="earlybell run"):
        export(tmp_path, summary=True)
    with pytest.raises(Refusal, match="registrations export"):
        export(changed("update registrations set instructor = null"), by="instructor")
    with pytest.raises(Refusal, match="cannot be written"):
        export(published.folder, summary=True, out=tmp_path / "warehouse.duckdb" / "inside")
    (tmp_path / "warehouse.duckdb").write_text("not a database")
    with pytest.raises(Refusal, match="cannot be read"):
        export(tmp_path, summary=True)


def test_a_warehouse_with_nothing_in_it_has_a_report(published, changed):
    tables = {name for (name,) in published.rows("show tables")} - {"runs", "grade_range"}
    folder = changed(";".join(f"delete from {table}" for table in tables))
    write_report(folder / "warehouse.duckdb", folder)
    assert "No students are enrolled" in text_of(folder / "index.html")


def test_a_report_loads_no_slow_library(published, tmp_path):
    code = (
        "import sys; from pathlib import Path; from earlybell.report import write_report;"
        "write_report(*map(Path, sys.argv[1:])); print(*{'pandas', 'numpy', 'matplotlib', 'plotly'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code, published.project.warehouse, tmp_path], capture_output=True)
    assert (done.returncode, done.stdout.strip()) == (0, b"")
