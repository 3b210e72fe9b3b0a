"""The kinds of export, as kinds.toml declares them."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

NUMBER_TYPES = ("amount", "gpa", "number", "count")
SQL_TYPES = {"date": "date", "flag": "boolean"} | dict.fromkeys(NUMBER_TYPES, "double") | {"count": "integer"}
# Sets a student's attribute, which settings may call anything, apart from our own columns.
ATTRIBUTE = "attribute:"
# What a blank means in a key.
KEY_DEFAULTS = {"sitting": "regular", "career": "undergraduate"}


@dataclass(frozen=True)
class Kind:
    name: str
    fields: Mapping[str, str]
    key: Sequence[str]
    required: Sequence[str]
    descriptive: Sequence[str] = ()
    scope: str | None = None
    summed: str | None = None
    history: bool = False

    @property
    def identifying(self) -> list[str]:
        """The part of the key that every row has."""
        return [name for name in self.required if name in self.key]

    def type_of(self, column: str) -> str:
        return self.fields.get(column, "attribute")

    def sql_type(self, column: str) -> str:
        return SQL_TYPES.get(self.type_of(column), "varchar")


_declared = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
KINDS = {name: Kind(name, **kind) for name, kind in _declared["kinds"].items()}
SYNONYMS: dict[str, list[str]] = _declared["synonyms"]
SPELLINGS: dict[str, dict[str, list[str]]] = _declared["spellings"]


def folders_lacking(kinds: set[str]) -> list[str]:
    """Where to put what a run needs besides these kinds."""
    # In its very first term a university has no results yet, but its mid-terms can still warn.
    needs = (["calendar"], ["grades", "term_records", "registrations", "interim_grades"])
    return [" or ".join(f"inbox/{kind}/" for kind in need[:2]) for need in needs if kinds.isdisjoint(need)]
