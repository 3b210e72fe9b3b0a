"""Writes dictionary.md from a warehouse's comments, which are dbt's descriptions.

python docs/dictionary.py demo/warehouse.duckdb
"""

import sys
from pathlib import Path

from earlybell.publishing import warehouse

PAGE = Path(__file__).with_suffix(".md")


def dictionary(path):
    with warehouse.reading(path) as connection:
        tables = warehouse.described(connection)
    lines = ["# Data dictionary", "", "Generated from dbt's descriptions by `python docs/dictionary.py WAREHOUSE`."]
    for table, columns in tables.items():
        lines += ["", f"## {table}", "", columns.pop(""), "", "| Column | Meaning |", "|---|---|"]
        lines += [f"| `{column}` | {meaning} |" for column, meaning in columns.items()]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(dictionary(Path(sys.argv[1])), encoding="utf-8")
