import gzip
import io
import zipfile
from datetime import datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from earlybell.reading import limits, read_table, text
from earlybell.reading.dates import parse_dates
from earlybell.reading.limits import Unreadable
from earlybell.reading.numbers import parse_numbers
from earlybell.reading.table import Column
from earlybell.refusal import Refusal

CLEAN = "id,course,grade\n0429,C1,59.6\n7,1E2,F\n"
ROWS = [["0429", "C1", "59.6"], ["7", "1E2", "F"]]


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "export.dat"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


def cells(table):
    return [list(row) for row in zip(*(c.values.take(c.codes).to_pylist() for c in table.columns), strict=True)]


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.replace(",", separator) for separator in (",", ";", "\t", "|", ", ", " ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", ",\n")),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")),
        CLEAN.rstrip(),
        gzip.compress(CLEAN.encode(), mtime=0),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Final grades\nPrinted Monday, 3 May\n\n" + CLEAN + "\nTotal,,2\n2 rows selected.\nPrinted by: office\n",
        "id,course,grade\n--,------,-----\n0429,C1,59.6\n0429 Total,,59.6\nid,course,grade\n7,1E2,F\n合计,,\n",
        'id,course,grade\n,,(points)\n="0429",C1\u00a0,59.6\n"7", "1E2",\u200bF\n\x1a',
    ],
)
def test_a_file_as_saved_reads_like_the_clean_one(read, content):
    assert cells(read(content)) == ROWS


@pytest.mark.parametrize(
    ("encoding", "header", "word"),
    [
        ("gb18030", "学号,课程名称,成绩", "高等数学"),
        ("gb18030", "id,course,grade", "缓考"),
        ("cp1251", "id,course,grade", "отлично"),
        ("cp1252", "id,course,grade", "Prüfung für Anfänger"),
        ("cp1252", "id,course,grade", "Génie électrique"),
        ("utf-8", "id,course,grade", "优"),
    ],
)
def test_encodings_even_where_the_first_megabyte_is_ascii(read, encoding, header, word):
    table = read((f"{header}\n" + "1,a,b\n" * 200_000 + f"2,{word},b\n").encode(encoding))
    assert (table.names, table.columns[1][200_000]) == (header.split(","), word)


def test_the_encoding_setting_outranks_detection(read):
    assert cells(read("id,name\n1,è\n".encode("cp1252"), encoding="cp1250")) == [["1", "č"]]


@pytest.mark.parametrize("block", [8, 21, 1000])
def test_lines_are_the_files_own_wherever_a_block_ends(read, monkeypatch, block):
    monkeypatch.setattr(text, "BLOCK", block)
    table = read('Title\na,b,c\n1,x,y\n\n2,"two\nlines",y\n3,x\n4,x,y,z\n5,x,"last\ncell"\n6,x,y\n')
    assert dict(zip(table.lines.tolist(), cells(table), strict=True)) == {
        3: ["1", "x", "y"],
        5: ["2", "two lines", "y"],
        7: ["3", "x", ""],
        8: ["4", "x", "y"],
        9: ["5", "x", "last cell"],
        11: ["6", "x", "y"],
    }
    assert list(table.broken) == [8]


def test_a_file_cut_short_has_a_broken_last_row(read):
    assert list(read(CLEAN + "8,C").broken) == [4]
    assert not read(CLEAN + "8,C1\n9,C1").broken


def test_a_student_called_total_is_data(read):
    assert cells(read("id,course,grade\nTotal,C1,A\n")) == [["Total", "C1", "A"]]


def test_spreadsheet_cells_become_the_text_that_a_csv_holds(read):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [["Report"], [], ["id", "on", "grade"], [1001, datetime(2024, 3, 4), 59.6], [None, "x", 0.1 + 0.2]]:
        book.active.append(row)
    book.active.append([2.02301123456789e17, "x", "#REF!"])
    book.active.merge_cells("A4:A5")
    book.save(saved)
    table = read(saved.getvalue())
    assert cells(table) == [
        ["1001", "2024-03-04", "59.6"],
        ["1001", "x", "0.3"],
        ["2.02301123456789E+17", "x", "#REF!"],
    ]
    assert table.lines.tolist() == [4, 5, 6]


def test_parquet_cells_become_the_text_that_a_csv_holds(read):
    saved = io.BytesIO()
    columns = {"id": [202301123456789012, None], "n": pa.array([3.7, 1001.0], pa.float32())}
    pq.write_table(pa.table(columns | {"grade": pa.array(["A", None]).dictionary_encode()}), saved)
    assert cells(read(saved.getvalue())) == [["202301123456789012", "3.7", "A"], ["", "1001", ""]]


def archive():
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as packed:
        packed.writestr(zipfile.ZipInfo("grades.csv"), CLEAN)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "is empty"),
        ('a,b,c\n1,"open,x\n2,y,z\n3,"w",z\n', "quote on line 2"),
        ('a,b,c\n1,x,y\n2,y,"open\n', "quote on line 3"),
        (gzip.compress(CLEAN.encode() * 50, mtime=0)[:-12], "cannot be read"),
        (b"PAR1 and no more", "cannot be read"),
        (b"\xd0\xcf\x11\xe0 and no more", "cannot be read"),
        (archive(), "zip archive"),
        (b"<html><table>", "web page"),
        (bytes(range(256)) * 4 + bytes(50) + b"x", "not"),
        ("a,b\n" + "1,2\n" * 300 + "1," + "x" * 1_000_001 + "\n", "characters on a line"),
        (",".join("a" * 5001) + "\n", "5,000 columns"),
    ],
    ids=range(11),
)
def test_what_cannot_be_read_is_refused_with_its_cause(read, content, words):
    with pytest.raises(Refusal, match=f"export.dat .*{words}"):
        read(content)


@pytest.mark.parametrize("encoding", [None, "utf-8"])
def test_unpacking_stops_at_its_limit(read, monkeypatch, encoding):
    monkeypatch.setattr(limits, "UNPACKED_TEXT_BYTES", 1000)
    with pytest.raises(Refusal, match="1,000 bytes unpacked"):
        read(gzip.compress(b"a,b\n" * 1000), encoding=encoding)


@pytest.mark.parametrize(
    ("texts", "options", "numbers"),
    [
        (["1,3", "4", "５９.６", "85%", "−2", "1E2", "inf", "1,2,3"], {}, [1.3, 4, 59.6, 85, -2, None, None, None]),
        (["1.234,5", "1.234", "1 234"], {}, [1234.5, 1234, 1234]),
        (["1,234.5", "1,234"], {}, [1234.5, 1234]),
        (["3,667"], {"doubt": "fraction"}, [3.667]),
        (["1,234", "1.234"], {"doubt": "thousands"}, [1234, 1234]),
        (["1,234"], {"decimal": ","}, [1.234]),
        (["1.234"], {}, [1.234]),
    ],
)
def test_numbers(texts, options, numbers):
    assert parse_numbers(texts, **options) == numbers


def test_a_comma_that_could_be_either_asks_for_the_setting():
    with pytest.raises(Unreadable, match=r"1,234.*decimal"):
        parse_numbers(["1,234", "12"])


def days(texts, order=None, time_zone=None):
    column = parse_dates({"on": Column.of([pa.array(texts)])}, order, time_zone)["on"]
    return [column[row] for row in range(len(texts))]


def test_the_usual_spellings_of_a_date():
    spellings = [
        *("2024-03-04", "2024/3/4", "20240304", "2024年3月4日", "04.03.2024", "4.3.24", "45355", "04-MAR-24"),
        *("March 4th, 2024", "Monday, 4 March 2024, 2:05 PM", "4. März 2024", "04MAR2024:00:00:00"),
        *("2024-03-04 23:59:59.123", "2024-03-04T23:30:00-05:00", "04-MAR-24 02.05.00.000000 PM"),
    ]
    assert days(spellings) == ["2024-03-04"] * len(spellings)


def test_day_and_month_are_told_apart_by_the_file_or_the_setting():
    assert days(["03/04/2024", "03/25/2024"]) == ["2024-03-04", "2024-03-25"]
    assert days(["03/04/24, 14:05", "25/03/24, 09:00"]) == ["2024-04-03", "2024-03-25"]
    assert days(["03/04/2024"], "month-first") == ["2024-03-04"]
    for doubtful in (["03/04/2024"], ["25/03/2024", "03/25/2024"]):
        with pytest.raises(Unreadable, match="date_order"):
            days(doubtful)


def test_a_moment_falls_on_the_campuss_day():
    moments = ["1709596799", "1709596800000", "2024-03-05T03:00:00Z", "1709618400"]
    assert days(moments, time_zone="America/Chicago") == ["2024-03-04"] * 3 + ["2024-03-05"]
    with pytest.raises(Unreadable, match="time_zone"):
        days(moments)
