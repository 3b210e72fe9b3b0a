"""Tables as gzipped JSON inside a page, which unpacks each pack only when it is needed.

A pack maps table names to columns, and each column to its values. Base64 also keeps any text from ending its element.
"""

import base64
import gzip
import re
from collections import defaultdict
from collections.abc import Mapping

from earlybell.report.source import Source

STUDENT_TABLES = ("warnings", "path", "grades", "dimensions", "risks", "segment", "courses")


def pack(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, compresslevel=3, mtime=0)).decode()


def unpack(page: str) -> str:
    """The page with its data in plain text, for searching what it holds."""
    packs = re.compile(r"(?<=data-pack>)[^<]+")
    return packs.sub(lambda found: gzip.decompress(base64.b64decode(found[0])).decode(), page)


def shared_packs(source: Source) -> dict[str, str]:
    """Course titles are for every reader, and the courses' figures for the whole university."""
    wanted = {"titles": {"titles": "select course_id, title from courses where title is not null"}}
    if source.audience in ("university", "summary"):
        wanted["courses"] = {"courses": "from course_list", "links": "from course_links"}
    return {
        name: _packed({table: _columns(source, query).get((), "{}") for table, query in tables.items()})
        for name, tables in wanted.items()
    }


def student_packs(source: Source) -> dict[str, dict[str, str]]:
    """For each reader, the roll of their students, and a pack of details for each shard of them."""
    rolls = _columns(source, "from listed", "reader")
    packs = {reader: {"roll": _packed({"roll": roll})} for (reader,), roll in rolls.items()}
    shards: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for table in STUDENT_TABLES:
        for key, columns in _columns(source, f"from student_{table}", "reader", "shard").items():
            shards[key][table] = columns
    for reader, shard in source.connection.execute("select distinct reader, shard from listed order by all").fetchall():
        tables = {table: shards[reader, shard].get(table, "{}") for table in STUDENT_TABLES}
        packs[reader][f"shard-{shard}"] = _packed(tables)
    return packs


def _columns(source: Source, query: str, *keys: str) -> dict[tuple[str, ...], str]:
    """The query's other columns as JSON lists, for each value of the keys."""
    others = [name for name in source.connection.sql(query).columns if name not in keys]
    lists = ", ".join(f"'{name}': list(\"{name}\")" for name in others)
    selected = ", ".join([*keys, f"to_json({{{lists}}})"])
    found = source.connection.execute(f"select {selected} from ({query}) group by all having count(*) > 0").fetchall()
    return {row[:-1]: row[-1] for row in found}


def _packed(tables: Mapping[str, str]) -> str:
    return pack(("{" + ",".join(f'"{name}":{columns}' for name, columns in tables.items()) + "}").encode())
