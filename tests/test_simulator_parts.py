import pandas as pd

from earlybell.simulator import Part, join_part, simulate


def inbox(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.glob("inbox/*/*")}


def test_a_future_changes_nothing_in_the_past(tmp_path):
    now, later = simulate(80, 3, years=2), simulate(80, 3, years=2, later_terms=2)
    now.write(tmp_path / "now")
    later.on(now.as_of).write(tmp_path / "then")
    assert inbox(tmp_path / "now") == inbox(tmp_path / "then")
    assert {"2026FA", "2027SP", "2027SU"} <= set(later.exports["grades"].term)


def test_parts_join_into_one_university(tmp_path):
    parts = [simulate(100, 3, years=2, part=Part(number, 3)) for number in range(3)]
    for part in parts:
        part.write(tmp_path / "part")
        join_part(tmp_path / "part", tmp_path / "whole")
    whole = {kind.name: pd.concat(map(pd.read_csv, kind.iterdir())) for kind in (tmp_path / "whole/inbox").iterdir()}
    assert whole["students"].student_id.nunique() == len(whole["students"]) == 100
    assert len(whole["activity"]) == sum(len(part.exports["activity"]) for part in parts)
    assert len(whole["courses"]) == len(parts[0].exports["courses"])
    assert not whole["assessments"].duplicated(["term", "course_id", "assessment_id"]).any()
    assert whole["registrations"].groupby(["term", "course_id", "section"]).instructor.nunique().max() == 1
    assert len({part.exports["students"].school_gpa.sum() for part in parts}) == 3
