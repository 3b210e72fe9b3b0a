import tomllib
from pathlib import Path

import pytest

CASES = tomllib.loads(Path(__file__).with_name("cases.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_case(campus, case):
    campus.settings(case.get("settings", ""))
    needs_warnings = "warnings" in case["query"]
    for files in filter(None, (case["files"], case.get("then"))):
        campus.deliver(files, case.get("encoding", "utf-8"))
        campus.run() if needs_warnings else campus.transcript()
    rows = (campus.rows if needs_warnings else campus.work)(case["query"])
    assert [[round(value, 2) if isinstance(value, float) else value for value in row] for row in rows] == case["rows"]
