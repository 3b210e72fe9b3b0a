"""Settings for how exports are read."""

import codecs
import difflib
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Any, Literal, Self
from zoneinfo import available_timezones

from pydantic import Field, field_validator, model_validator

from earlybell.intake.kinds import KINDS
from earlybell.settings.section import Section

PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


class Source(Section):
    """Where one of our columns comes from.

    `column` is a header, or a template of several such as "{Year}-{Season}"; `value` is the same text on every row.
    `pattern` keeps the first group of a regular expression. `values` translates, with "*" for all others.
    Blanks take the file's one other value if `spread` is set, and else come from `otherwise`.
    """

    column: str | None = None
    value: str | None = None
    pattern: str | None = None
    values: dict[str, str] = {}
    spread: bool = False
    otherwise: "Source | None" = None

    @model_validator(mode="before")
    @classmethod
    def _spell_out(cls, source: Any) -> Any:
        """A header alone is a column, and a list of headers is their values joined by spaces."""
        if isinstance(source, list):
            return {"column": " ".join(f"{{{header}}}" for header in source)}
        return {"column": source} if isinstance(source, str) else source

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if self.column is not None and self.value is not None:
            raise ValueError("give either column or value, but not both")
        try:
            if self.pattern is not None and re.compile(self.pattern).groups != 1:
                raise ValueError("pattern needs exactly one group in parentheses, around the part to keep")
        except re.error as error:
            raise ValueError(f"pattern is not a regular expression: {error}") from None
        return self

    @property
    def headers(self) -> list[str]:
        return [] if self.column is None else PLACEHOLDER.findall(self.column) or [self.column]

    @property
    def all_headers(self) -> list[str]:
        return self.headers + (self.otherwise.all_headers if self.otherwise else [])


Columns = dict[str, Source]


class Students(Section):
    """The columns of `students` to keep. One that no list names is never stored."""

    predictors: list[str] = []
    audit: list[str] = []
    display: list[str] = []

    @property
    def named(self) -> list[str]:
        return sorted({*self.predictors, *self.audit, *self.display})


class Reading(Section):
    """What a file cannot always say about itself."""

    encoding: str | None = None
    date_order: Literal["day-first", "month-first"] | None = None
    decimal: Literal[".", ","] | None = None
    time_zone: str | None = None
    id_digits: int | None = Field(default=None, ge=1, le=30)

    @field_validator("encoding")
    @classmethod
    def _is_an_encoding(cls, name: str | None) -> str | None:
        try:
            "".encode(name or "utf-8")
        except LookupError:
            raise ValueError("not an encoding; try utf-8, gb18030 or cp1252") from None
        return name and codecs.lookup(name).name

    @field_validator("time_zone")
    @classmethod
    def _is_a_time_zone(cls, name: str | None) -> str | None:
        if name is not None and name not in available_timezones():
            raise ValueError("not a time zone; write it like Europe/Berlin or America/Chicago")
        return name


class Export(Reading):
    """How the files of one kind, or those that match a pattern, are read."""

    mode: Literal["versions", "snapshot", "changes"] = "versions"
    wide: bool = False
    not_courses: list[str] = []
    columns: Columns = {}


class ExportSettings(Section):
    students: Students = Students()
    reading: Reading = Reading()
    columns: dict[str, Columns] = {}
    exports: dict[str, Export] = {}

    @field_validator("columns")
    @classmethod
    def _names_our_columns(cls, columns: dict[str, Columns]) -> dict[str, Columns]:
        for kind, sources in columns.items():
            _check_columns(kind, sources)
        return columns

    @field_validator("exports")
    @classmethod
    def _names_our_kinds(cls, exports: dict[str, Export]) -> dict[str, Export]:
        for pattern, export in exports.items():
            kind = pattern.partition("/")[0]
            _check_columns(kind, export.columns)
            if export.mode == "snapshot" and not KINDS[kind].scope:
                raise ValueError(f"{kind} never drops rows, so it cannot be a snapshot")
            if export.wide and not {"course_id", "grade"} <= KINDS[kind].fields.keys():
                raise ValueError(f"only grades and interim_grades can be wide, not {kind}")
        return exports

    def export(self, file: str) -> Export:
        """The settings for a file such as grades/fall.csv: the general ones, then its kind's, then its patterns'."""
        kind = file.partition("/")[0]
        names = [kind, *(pattern for pattern in self.exports if pattern == file or fnmatchcase(file, pattern))]
        merged, columns = dict(self.reading), dict(self.columns.get(kind, {}))
        for export in (self.exports[name] for name in names if name in self.exports):
            merged |= {key: getattr(export, key) for key in export.model_fields_set}
            columns |= export.columns
        return Export.model_construct(**merged | {"columns": columns})


def _check_columns(kind: str, columns: Iterable[str]) -> None:
    _check_name(kind, KINDS, "a kind of export")
    # Those of `students` may also be the names in its lists.
    for name in columns if kind != "students" else ():
        _check_name(name, KINDS[kind].fields, f"a column of {kind}")


def _check_name(name: str, known: Iterable[str], what: str) -> None:
    if name not in known:
        close = difflib.get_close_matches(name, known, n=1)
        raise ValueError(f"{name} is not {what}. Use " + (close[0] if close else f"one of {', '.join(known)}"))
