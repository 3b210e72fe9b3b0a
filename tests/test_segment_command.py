import re

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from earlybell.cli import app
from earlybell.refusal import Refusal

HOSTILE = "<script>$x^{$</script>"
QUICK = ["--segments", "3", "--regression", "ridge"]


def segment(*arguments):
    return CliRunner().invoke(app, ["segment", *map(str, arguments)], catch_exceptions=False)


def memberships(folder):
    return pd.read_csv(folder / "memberships.csv", dtype={"student_id": str})


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(0)
    hours, mode = random.uniform(0, 20, 150).round(2), random.choice(["day", "evening", HOSTILE], 150)
    grade = (40 + hours + 20 * (mode == HOSTILE) + random.normal(0, 2, 150)).round(1)
    ids = ["=1+1", *(f"{number:05}" for number in range(1, 150))]
    rows = pd.DataFrame({"student_id": ids, "hours": hours, "=mode": mode, "later": grade + 1, HOSTILE: grade})
    return rows.assign(**{HOSTILE: rows[HOSTILE].mask(rows.index % 3 == 0)})


@pytest.fixture(scope="module")
def learnt(table, tmp_path_factory):
    folder = tmp_path_factory.mktemp("segments")
    table.to_csv(folder / "students.csv", index=False)
    result = segment(folder / "students.csv", "--outcome", HOSTILE, "--ignore", "Later", "--out", folder, *QUICK)
    assert "student_id was left out: it looks like an id" in result.output
    return folder


def test_every_row_is_placed_in_order(table, learnt):
    found = memberships(learnt)
    assert (learnt / "memberships.csv").stat().st_mode & 0o077 == 0
    assert list(found.student_id) == ["'=1+1", *table.student_id[1:]]
    shares = found.filter(like="membership_")
    assert np.allclose(shares.sum(axis=1), 1, atol=1e-3)
    assert (found.segment == shares.to_numpy().argmax(axis=1) + 1).all()
    assert (found.membership == shares.max(axis=1)).all()
    assert table.later[::3].groupby(found.segment).mean().diff().min() > 5


def test_the_report_loads_nothing_and_keeps_text_as_text(learnt):
    page = (learnt / "report.html").read_text()
    assert page.count("<svg") == 2
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert not re.search(r"""(src|href)=["'][^#]|url\([^#]|@import""", page)
    assert ">later<" not in page


def test_saved_segments_apply_to_a_file_saved_another_way(table, learnt, tmp_path):
    other = table[["=mode", "hours", "student_id"]].rename(columns={"hours": "HOURS"})
    other["=mode"] = other["=mode"].mask(other.index % 2 == 0, other["=mode"].str.upper())
    other.to_csv(tmp_path / "next.csv", index=False, sep=";", decimal=",", encoding="utf-16")
    segment(tmp_path / "next.csv", "--apply", learnt, "--out", tmp_path)
    pd.testing.assert_frame_equal(memberships(tmp_path), memberships(learnt))


def test_one_row_can_be_placed(table, learnt, tmp_path):
    table[1:2].to_csv(tmp_path / "one.csv", index=False)
    segment(tmp_path / "one.csv", "--apply", learnt, "--out", tmp_path)
    assert memberships(tmp_path).membership.tolist() == [memberships(learnt).membership[1]]


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda rows: rows, ["--outcome", "latr"], "no column latr.*Did you mean later"),
        (lambda rows: rows, ["--outcome", "=mode"], "line 2: =mode is .* not a number"),
        (lambda rows: rows, ["--outcome", "later", "--ignore", "hours,age"], "no column age"),
        (lambda rows: rows, [], "Name the outcome"),
        (lambda rows: rows[:20], ["--outcome", "later"], "20 distinct rows .* at least 30"),
        (lambda rows: rows[:0], ["--outcome", "later"], "no rows"),
        (lambda rows: rows.assign(later=None), ["--outcome", "later"], "0 distinct rows"),
        (lambda rows: rows.rename(columns={"hours": "later"}), ["--outcome", "later"], "two columns named later"),
        (lambda rows: rows.drop(columns="hours"), ["--apply", "{learnt}"], "no column hours, which the saved"),
        (lambda rows: rows.assign(hours="many"), ["--apply", "{learnt}"], "hours is 'many'"),
        (lambda rows: rows, ["--apply", "{learnt}/report.html"], "not a saved segmentation"),
        (lambda rows: rows, ["--apply", "{learnt}", "--segments", "2"], "as they are"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(table, learnt, tmp_path, change, options, message):
    change(table).to_csv(tmp_path / "in.csv", index=False)
    with pytest.raises(Refusal, match=message):
        segment(tmp_path / "in.csv", "--out", tmp_path / "out", *(text.format(learnt=learnt) for text in options))
    assert not (tmp_path / "out").exists()


def test_the_input_is_never_replaced(learnt):
    with pytest.raises(Refusal, match="would replace"):
        segment(learnt / "memberships.csv", "--outcome", "membership", "--out", learnt)
