import random
import shutil
import subprocess
import sys

import pytest

from earlybell.intake import deliveries, take_back
from earlybell.intake.kinds import KINDS
from earlybell.intake.record import Record
from earlybell.project import Project
from earlybell.refusal import Refusal

STANDING = "select student_id || term || credits::int from raw.registrations order by 1"
HISTORY = "select student_id, grade, day(changed_on), day(dropped_on) from raw.grades order by student_id, delivery"


def registrations(*rows):
    """Each row is a student's letter, F or S for the term, and the credits."""
    terms = {"F": "2023FA", "S": "2024SP"}
    return "student_id,term,course_id,credits\n" + "".join(f"{s},{terms[t]},C1,{n}\n" for s, t, n in rows)


def standing(office):
    return " ".join(row.replace("2023FA", "F").replace("2024SP", "S") for (row,) in office.query(STANDING))


def grades(**by_student):
    return "student_id,term,course_id,grade\n" + "".join(f"{s},2023FA,C1,{g}\n" for s, g in by_student.items())


def test_every_kind_is_there_before_anything_is_delivered(office):
    for kind in KINDS.values():
        columns = [row[0] for row in office.query(f"describe raw.{kind.name}")]
        assert columns == [*kind.fields, "delivery", "file", "line", *["changed_on", "dropped_on"] * kind.history]


def test_the_same_content_again_changes_nothing_under_any_name(office):
    office.deliver({"registrations/a.csv": registrations("aF1")})
    office.deliver({"registrations/fix.csv": registrations("aF2")})
    assert office.deliver({"registrations/z.csv": registrations("aF1")}) == []
    shutil.rmtree(office.project.inbox)
    assert office.deliver() == []
    assert standing(office) == "aF2"


def test_content_that_returns_under_its_name_wins_again(office):
    for credits in "121":
        office.deliver({"registrations/r.csv": registrations(f"aF{credits}")})
        assert standing(office) == f"aF{credits}"


def test_a_new_version_drops_only_its_own_files_rows_in_its_own_terms(office):
    office.deliver(
        {"registrations/r.csv": registrations("aF1", "bF1", "bS1"), "registrations/s.csv": registrations("cF1")}
    )
    office.deliver({"registrations/r.csv": registrations("aF2")})
    assert standing(office) == "aF2 bS1 cF1"


def test_a_renamed_file_is_still_its_own_predecessor(office):
    office.deliver({"registrations/old.csv": registrations("aF1", "bF1")})
    (office.project.inbox / "registrations/old.csv").rename(office.project.inbox / "registrations/new.csv")
    office.deliver()
    office.deliver({"registrations/new.csv": registrations("aF1")})
    assert standing(office) == "aF1"


@pytest.mark.parametrize(
    ("content", "words", "left"),
    [
        (registrations("aF1"), "2 of 3 in 2023FA", "aF1"),
        (registrations(), "empty", "aF1 bF1 cF1"),
        ("", "empty", "aF1 bF1 cF1"),
    ],
)
def test_a_file_that_shrank_waits_to_be_accepted(office, content, words, left):
    office.deliver({"registrations/r.csv": registrations("aF1", "bF1", "cF1")})
    said = office.refusal({"registrations/r.csv": content})
    assert words in said
    assert "--accept registrations/r.csv" in said
    assert "not in the inbox" in office.refusal(accept=["other.csv"])
    office.deliver(accept=["r.csv"])
    assert office.deliver() == []
    assert standing(office) == left


@pytest.mark.parametrize(("mode", "name", "left"), [("snapshot", "s", "aF2 bS1"), ("changes", "r", "aF2 bF1 bS1")])
def test_modes(office, mode, name, left):
    office.configure(f'exports.registrations.mode = "{mode}"')
    office.deliver({"registrations/r.csv": registrations("aF1", "bF1", "bS1")})
    office.deliver({f"registrations/{name}.csv": registrations("aF2")})
    assert standing(office) == left


def test_activity_adds_up_within_a_file_and_is_replaced_by_day(office):
    header = "student_id,course_id,date\n"
    office.deliver({"activity/a.csv": header + "a,C,2023-09-01\n" * 2 + "a,C,2023-09-02\nb,C,2023-09-02\n"})
    office.deliver({"activity/a.csv": header + "a,C,2023-09-02\n" * 3})
    assert office.query("select student_id, day(date), count from raw.activity order by 2") == [
        ("a", 1, 2),
        ("a", 2, 3),
    ]


def test_kinds_without_a_term_drop_nothing_and_files_fill_in_each_other(office):
    office.deliver({"students/s.csv": "student_id,program,adviser\na,Art,X\nb,Law,X\n"})
    office.deliver({"students/s.csv": "student_id,adviser\na,\n"})
    assert office.query("select student_id, program, adviser from raw.students order by 1") == [
        ("a", "Art", None),
        ("b", "Law", "X"),
    ]


def test_history_dates_changes_and_drops_but_not_repeats_or_filled_blanks(office):
    office.deliver({"grades/g.csv": grades(a="F", b="", c="B", d="C")}, day=1)
    office.deliver({"grades/g.csv": grades(a="D", b="A", c="B", e="A")}, day=2)
    office.deliver({"grades/g.csv": grades(a="D", b="A", c="B", d="C", e="A")}, day=3)
    assert office.query(HISTORY) == [
        *[("a", "F", None, None), ("a", "D", 2, None)],
        *[("b", None, None, None), ("b", "A", None, None)],
        ("c", "B", None, None),
        *[("d", "C", None, 2), ("d", "C", 3, None)],
        ("e", "A", None, None),
    ]


def test_a_dropped_row_takes_its_earlier_versions_along(office):
    for day, content in enumerate([grades(a="F", b="A"), grades(a="D", b="A"), grades(b="A")], start=1):
        office.deliver({"grades/g.csv": content}, day=day)
    assert office.query(HISTORY)[:2] == [("a", "F", None, 3), ("a", "D", 2, 3)]


def test_a_term_sent_again_unchanged_is_not_read_again_but_can_still_be_dropped(office):
    fall = grades(a="F", b="A")
    office.deliver({"grades/g.csv": fall}, day=1)
    office.deliver({"grades/g.csv": fall + "c,2024SP,C1,B\n"}, day=2)
    assert office.query("select count(*), (select count(*) from ledger.grades) from raw.grades") == [(3, 0)]
    office.deliver({"grades/g.csv": grades(b="A")}, day=3)
    assert office.query(HISTORY) == [("a", "F", None, 3), ("b", "A", None, None), ("c", "B", None, None)]


def test_a_sitting_added_later_is_a_change(office):
    header = "student_id,term,course_id,section,sitting,grade\n"
    office.deliver({"grades/g.csv": header + "a,2023FA,C1,1,,F\nb,2023FA,C1,1,,F\nb,2023FA,C1,1,makeup,D\n"})
    office.deliver({"grades/makeups.csv": header + "a,2023FA,C1,,Make-up,C\n"}, day=9)
    assert [row[1:3] for row in office.query(HISTORY + ", line")] == [("F", None), ("C", 9), ("F", None), ("D", None)]


def test_new_settings_read_a_file_again_in_its_old_place(office):
    office.deliver(
        {"registrations/r.csv": "student_id,term,course_id,credits,hours\na,2023FA,C1,1,5\nb,2023FA,C1,1,5\n"}
    )
    office.deliver({"registrations/fix.csv": registrations("aF2")}, day=2)
    before = deliveries(office.project)[1]
    office.configure('exports."registrations/r.csv".columns.credits = "hours"\ngrading.repeats = "all"')
    (again,) = office.deliver(day=3)
    assert (again.number, again.delivered_on, again.id != before.id) == (before.number, before.delivered_on, True)
    assert standing(office) == "aF2 bF5"


def test_an_unloaded_delivery_stays_out_until_it_is_accepted(office):
    office.deliver({"registrations/r.csv": registrations("aF1", "bF1")})
    office.deliver({"registrations/r.csv": registrations("aF2")})
    take_back(office.project, "r.csv")
    office.configure('reading.decimal = "."')
    office.deliver({"registrations/copy.csv": registrations("aF2")})
    assert standing(office) == "aF1 bF1"
    assert office.query("select delivery from raw.loads where is_unloaded") == [(3,)]
    with pytest.raises(Refusal, match="already unloaded"):
        take_back(office.project, "r.csv")
    office.deliver(accept=["r.csv"])
    assert standing(office) == "aF2"


def test_terms_cannot_lose_their_calendar(office):
    office.deliver({"registrations/r.csv": registrations("aF1")})
    take_back(office.project, "1")
    assert "has 2023FA, which the calendar in force lacks" in office.refusal()


def test_a_crash_before_the_log_is_written_delivers_nothing(office, monkeypatch):
    with monkeypatch.context() as crashing, pytest.raises(ZeroDivisionError):
        crashing.setattr(Record, "append", lambda *_: 1 / 0)
        office.deliver({"registrations/r.csv": registrations("aF1")})
    assert deliveries(office.project) == []
    office.deliver({"registrations/r.csv": registrations("bF1")})
    assert standing(office) == "bF1"
    assert len(list(office.project.record.rglob("*.parquet"))) == 2


def test_a_moved_project_has_nothing_new_and_loads_no_heavy_library(office, tmp_path):
    office.deliver({"registrations/r.csv": registrations("aF1")})
    office.project = Project.at(office.project.root.rename(tmp_path / "moved"))
    script = """if True:
        import pathlib, sys
        from earlybell import intake
        from earlybell import project
        from earlybell import settings
        assert intake.take_in(project.Project.at(pathlib.Path(sys.argv[1])), settings.Settings(), None) == []
        assert not {"pandas", "pyarrow", "great_expectations"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", script, office.project.root], check=True)
    assert standing(office) == "aF1"


@pytest.mark.parametrize("seed", range(2))
def test_any_run_of_deliveries_agrees_with_a_few_line_reference(office, seed):
    chance, held, sent, by_day = random.Random(seed), [], set(), []
    while len(sent) < 8:
        name = chance.choice("rrs")
        rows = {(s, t): chance.choice("112") for t in chance.choice(["F", "S", "FS"]) for s in chance.sample("abcd", 3)}
        content = registrations(*(s + t + n for (s, t), n in rows.items()))
        if content in sent:
            continue
        sent.add(content)
        terms = {term for _, term in rows}
        held = [(file, key, n) for file, key, n in held if file != name or key in rows or key[1] not in terms]
        held += [(name, key, n) for key, n in rows.items()]
        by_day.append(" ".join(sorted(s + t + n for (s, t), n in {key: n for _, key, n in held}.items())))
        as_grades = content.replace("credits", "credits,grade").replace("1\n", "1,A\n").replace("2\n", "2,B\n")
        files = {f"registrations/{name}.csv": content, f"grades/{name}.csv": as_grades}
        office.deliver(files, day=len(sent), accept=list(files))
        if len(sent) in (4, 8):
            assert standing(office) == by_day[-1]
    transcripts = """
        with known as (
            select day, student_id || term[5] || arg_max(credits, delivery)::int as row
            from raw.grades join raw.loads using (delivery), range(1, 9) as days (day)
            where day(delivered_on) <= day and coalesce(day(dropped_on) > day, true) group by day, student_id, term
        )
        select string_agg(row, ' ' order by row) from known group by day order by day
    """
    assert [transcript for (transcript,) in office.query(transcripts)] == by_day
