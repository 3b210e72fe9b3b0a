"""Adds drafted settings to earlybell.toml, leaving whatever the user has written as it is."""

import glob
import re
import textwrap
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import Table

from earlybell.drafting.hints import HINTS
from earlybell.drafting.recognition import Recognised
from earlybell.durable import atomically

OPENING = """\
# Earlybell's settings. Check each line marked CONFIRM: it is a guess from your exports.

[reading]
# Needed only where a file cannot say, and then a run asks for it.
# date_order = "day-first"       # or "month-first", for dates such as 03/04/2024
# time_zone = "America/Chicago"  # for times in Unix seconds or UTC
"""


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path, self.to_confirm = path, list[str]()
        self.written = path.read_text(encoding="utf-8-sig") if path.exists() else ""
        self.document = tomlkit.parse(self.written if self.written.strip() else OPENING)

    def add_columns(self, found: Recognised) -> None:
        """A file's guesses are its own, since the next file of its kind may have other headers."""
        # Digits usually name the term, so next term's file is matched too.
        pattern = re.sub(r"\d+", "*", glob.escape(found.file))
        drafted = self.document.get("exports", {}).get(pattern, {}).get("columns", found.guesses)
        keys = ["exports", pattern if drafted == found.guesses else glob.escape(found.file)]
        self._add(keys, found.options, "every column not named here is a course")
        self._add([*keys, "columns"], found.guesses, "our name = the export's header")

    def add_grading(self, grading: Mapping[str, Any]) -> None:
        if not {"scale", "pass_mark"} & self.document.get("grading", {}).keys():
            self._add(["grading"], grading, "the scale, and that its pass mark is yours")
            self._add(["grading"], {"repeats": "latest"}, "which attempt counts: latest, highest, first or all")

    def add_id_digits(self, lost_zeros: Mapping[str, str]) -> None:
        if lost_zeros:
            question = "ids have this many digits: some have lost zeros that they have in another file"
            self._add(["reading"], {"id_digits": max(map(len, lost_zeros.values()))}, question)

    def add_students(self, headers: Sequence[str]) -> None:
        if headers and "students" not in self.document:
            table = self._table(["students"])
            unused = f"No other column is stored until a list names it. The export has: {', '.join(headers)}"
            for line in textwrap.wrap(unused, 110):
                table.add(tomlkit.comment(line))
            uses = {"predictors": "may reach a model", "audit": "only for checking fairness", "display": "only shown"}
            for name, use in uses.items():
                table[name] = tomlkit.array().comment(use)

    def add_dimensions(self, course_ids: Collection[str]) -> None:
        """Only prefixes that a number follows are subjects."""
        prefixes = {match[1].upper() for course in course_ids if (match := re.match(r"([^\W\d_]+)[\W_]*\d", course))}
        dimensions = {
            prefix: next((name for name, known in HINTS["dimensions"].items() if re.fullmatch(known, prefix)), "major")
            for prefix in sorted(prefixes)
        }
        self._add(["dimensions", "prefixes"], dimensions, "each is quantitative, language, major, practical or general")

    def save(self) -> None:
        with atomically(self.path) as draft:
            draft.write_text(tomlkit.dumps(self.document), encoding="utf-8")

    def _add(self, keys: Sequence[str], values: Mapping[str, Any], question: str) -> None:
        if not values:
            return
        table = self._table(keys)
        if new := {key: value for key, value in values.items() if key not in table}:
            # A table that the user wrote on one line, or in scattered keys, has no room for a comment.
            if isinstance(table, Table):
                table.add(tomlkit.comment(f"CONFIRM {question}"))
            table.update(new)
            shown = ", ".join(f"{key} = {tomlkit.item(value).as_string()}" for key, value in new.items())
            heading = ".".join(tomlkit.key(key).as_string() for key in keys)
            self.to_confirm.append(f"[{heading}] {textwrap.shorten(shown, 160)}")

    def _table(self, keys: Sequence[str]) -> Any:
        table: Any = self.document
        # A heading among the user's dotted keys would take in the keys below it.
        is_inline = re.search(rf"(?m)^\s*(?:{'|'.join(map(re.escape, keys))})\s*[.=]", self.written)
        for key in keys:
            if key not in table:
                table[key] = tomlkit.inline_table() if is_inline and table is not self.document else tomlkit.table()
            table = table[key]
        return table
