import pytest

from earlybell.reading import read_table

TABLES = {
    "commas": "student_id,program\n007,Law\n008,\n",
    "one column": "student_id\n007\n008\n",
    "spaces": "student_id program\n007 Law\n008 Art\n",
    "pipes": "| student_id | program |\n|---|---|\n| 007 | Law |\n| 008 | Art |\n",
    "aligned pipes": "| student_id | program |\n|:---|:---:|\n| 007 | Law |\n| 008 | Art |\n",
}


def cells(table, name):
    column = table.columns[table.names.index(name)]
    return column.values.take(column.codes).to_pylist()


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(
    ("above", "below"), [("```\n", "```"), ("```csv\r\n", "```\r\n\r\n"), ("~~~~ text\n", "~~~~\n")]
)
def test_a_code_fence_is_no_row(tmp_path, table, above, below):
    (path := tmp_path / "students.csv").write_bytes((above + TABLES[table] + below).encode())
    rows = read_table(path)
    assert cells(rows, "student_id") == ["007", "008"]
    assert rows.lines[0] == (4 if "pipes" in table else 3)


def test_backticks_in_a_row_of_data_stay(tmp_path):
    (path := tmp_path / "students.csv").write_text("student_id,note\n007,```\n")
    assert cells(read_table(path), "note") == ["```"]


def test_a_fenced_roster_loads_only_its_students(office):
    delivered = office.deliver({"students/roster.csv": f"```csv\n{TABLES['commas']}```\n"})
    assert [delivery.rows_loaded for delivery in delivered if delivery.kind == "students"] == [2]
