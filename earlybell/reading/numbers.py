"""Numbers as people write them: with a decimal point or comma, and with or without grouped thousands."""

import math
import re
import unicodedata
from collections.abc import Sequence

from earlybell.reading.limits import Unreadable

PLACEHOLDERS = {"", "-", "--", "–", "—", ".", "?", "NA", "N/A", "N.A.", "NONE", "NULL", "TBD", "TBA"}
_FORMS = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]\d+)?",
        re.ASCII,
    )
    for mark, group in ((".", ","), (",", "."))
}


def parse_numbers(texts: Sequence[str], decimal: str | None = None, *, doubt: str = "refuse") -> list[float | None]:
    """The numbers in one column's distinct values, with None for whatever is not a number.

    1,234 and 1.234 can each be read in two ways. `decimal` settles it, else the column's other values, else `doubt`:
    "fraction" for what never reaches a thousand, "thousands" for counts, and "refuse" to raise Unreadable at 1,234.
    """
    readings = [_readings(text) for text in texts]
    shown = {mark for reading in readings if len(reading) == 1 for mark in reading}
    decimal = decimal or (shown.pop() if len(shown) == 1 else None)
    numbers: list[float | None] = []
    for text, reading in zip(texts, readings, strict=True):
        if len(set(reading.values())) < 2:
            numbers.append(next(iter(reading.values()), None))
        elif doubt == "fraction":
            numbers.append(min(reading.values(), key=abs))
        elif decimal or (doubt == "refuse" and "." in text):
            numbers.append(reading[decimal or "."])
        elif doubt == "thousands":
            numbers.append(max(reading.values(), key=abs))
        else:
            raise Unreadable(
                f'has {text}, where the comma may mark decimals or thousands. Set decimal = "," or "." under [reading].'
            )
    return numbers


def number_text(number: float) -> str:
    """The one spelling of a number, so that 4, 4.0 and 4,00 are the same grade."""
    return f"{number + 0.0:.15g}"


def _readings(text: str) -> dict[str, float]:
    """The value under each decimal mark that fits."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-").removesuffix("%").strip()
    readings = {
        mark: float(re.sub(rf"[^\d{mark}eE+-]", "", text).replace(",", "."))
        for mark, form in _FORMS.items()
        if form.fullmatch(text)
    }
    return {mark: number for mark, number in readings.items() if math.isfinite(number)}
