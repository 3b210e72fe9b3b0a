"""Gives every value its one spelling. What cannot be understood stays as it was, for the checks to name."""

import re
import unicodedata

import pyarrow.compute as pc

from earlybell.intake.kinds import NUMBER_TYPES, SPELLINGS, Kind
from earlybell.reading.dates import parse_dates
from earlybell.reading.numbers import PLACEHOLDERS, number_text, parse_numbers
from earlybell.reading.table import Column
from earlybell.settings.exports import Export

MOSTLY = 0.9
DOUBT = {"count": "thousands", "number": "refuse"}


def respell(columns: dict[str, Column], kind: Kind, export: Export) -> dict[str, Column]:
    dated = {name: column for name, column in columns.items() if kind.type_of(name) == "date"}
    dates = parse_dates(dated, export.date_order, export.time_zone)
    spelt = {name: dates.get(name) or _respell(c, kind.type_of(name), export.decimal) for name, c in columns.items()}
    if export.id_digits and (ids := spelt.get("student_id")):
        padded = pc.utf8_lpad(ids.values, export.id_digits, "0")
        spelt["student_id"] = ids.recode(pc.if_else(pc.utf8_is_digit(ids.values), padded, ids.values))
    return spelt


def _respell(column: Column, type_: str, decimal: str | None) -> Column:
    if type_ in ("id", "code", "term"):
        # A data frame writes whole numbers as 1001.0 once their column has a blank.
        return column.recode(pc.replace_substring_regex(column.values, r"^(?:(\d+)\.0|N/A)$", r"\1"))
    if type_ in NUMBER_TYPES:
        return _numbers(_without_placeholders(column), decimal, DOUBT.get(type_, "fraction"))
    if type_ in ("grade", "mark"):
        return _numbers(column.map(_grade), decimal, "fraction")
    if type_ == "attribute":
        return _attribute(column, decimal)
    if type_ == "text":
        return column
    if type_ == "label":
        return column.map(str.lower)
    spellings = {other: ours for ours, others in SPELLINGS.get(type_, {}).items() for other in others}
    choices = _without_placeholders(column).map(lambda text: re.sub(r"[ -]+", "_", text.lower()))
    return choices.map(lambda text: spellings.get(text, text))


def _grade(text: str) -> str:
    text = re.sub(r"[−–—‐]", "-", unicodedata.normalize("NFKC", text).upper())
    return re.sub(r"(?<=\w) (?=[+-]$)", "", text)


def _without_placeholders(column: Column) -> Column:
    return column.map(lambda text: "" if text.upper() in PLACEHOLDERS else text)


def _numbers(column: Column, decimal: str | None, doubt: str) -> Column:
    texts = column.texts
    numbers = parse_numbers(texts, decimal, doubt=doubt)
    return column.recode([t if n is None else number_text(n) for t, n in zip(texts, numbers, strict=True)])


def _attribute(column: Column, decimal: str | None) -> Column:
    """Numbers get decimal points, and true and false lower case. Any other, and codes such as 01234, are left alone."""
    filled = _without_placeholders(column)
    if {text.lower() for text in filled.texts} <= {"", "true", "false"}:
        return filled.map(str.lower)
    if any(re.fullmatch(r"0\d+|\+\d+|\d{16,}", text) for text in filled.texts):
        return column
    numeric = filled.where([number is not None for number in parse_numbers(filled.texts, doubt="fraction")])
    if numeric.sum() <= MOSTLY * (~filled.blank()).sum():
        return column
    return _numbers(filled, decimal, "refuse")
