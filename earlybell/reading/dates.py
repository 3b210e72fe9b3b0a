"""Dates as people and systems write them, turned into ISO days."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pyarrow.compute as pc

from earlybell.reading.limits import Unreadable
from earlybell.reading.numbers import PLACEHOLDERS
from earlybell.reading.table import Column

# How the months begin in English, German, French, Spanish, Dutch and Russian.
MONTHS = re.split(
    " ",
    "jan|jän|ene|янв feb|fév|fev|фев mar|mär|mrz|maa|mrt|мар apr|avr|abr|апр may|mai|mei|ма[йя] jun|juin|июн "
    "jul|juil|июл aug|aoû|ago|авг sep|сен oct|okt|окт nov|ноя dec|dez|déc|dic|дек",
)
LOCAL_TIME = r"(?i)(?:,? +(?:at )?|T|:)\d{1,2}[:.]\d\d(?:[:.]\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?$"
ZONED_TIME = r"^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(?::\d\d(?:\.\d+)?)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)$"
WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
EITHER_ORDER = re.compile(r"(\d{1,2})([-/. ]) ?(\d{1,2})\2 ?(\d{4}|\d\d)\.?")
SPREADSHEET_EPOCH = date(1899, 12, 30)


def parse_dates(columns: Mapping[str, Column], order: str | None, time_zone: str | None) -> dict[str, Column]:
    """The date columns of one file as ISO days. What is not a date stays as it was.

    Whether day or month comes first is settled for all the columns together, by `order` or by a day past the twelfth.
    """
    days = {name: _without_time(column, time_zone) for name, column in columns.items()}
    order = order or _order([text for column in days.values() for text in column.texts])
    return {name: column.map(lambda text: _iso(text, order)) for name, column in days.items()}


def _without_time(column: Column, time_zone: str | None) -> Column:
    """Cut times short in bulk, since a log has millions of distinct ones, and only then look at each."""
    text = pc.replace_substring_regex(column.values, ZONED_TIME, r"\1T\2\3")
    zoned = pc.match_substring_regex(text, ZONED_TIME)
    text = pc.if_else(zoned, text, pc.replace_substring_regex(text, LOCAL_TIME, ""))
    # Unix time to the hundred seconds: every zone's midnight falls on one.
    text = pc.replace_substring_regex(text, r"^([12]\d{7})\d\d(?:\d{3}|\.\d+)?$", r"@\100")
    return column.recode(text).map(lambda moment: _campus_day(moment, time_zone))


def _campus_day(text: str, time_zone: str | None) -> str:
    if re.fullmatch(r"@\d{10}", text):
        if time_zone is None:
            raise Unreadable(
                "gives times in Unix seconds, whose day depends on where the campus is. "
                'Set time_zone under [reading], such as time_zone = "America/Chicago".'
            )
        return datetime.fromtimestamp(int(text[1:]), UTC).astimezone(ZoneInfo(time_zone)).date().isoformat()
    if not re.match(ZONED_TIME, text):
        return text
    try:
        moment = datetime.fromisoformat(text.replace("UTC", "Z"))
        # Midnight UTC is how many systems write a plain day.
        is_day = moment.utcoffset() == timedelta(0) and (moment.hour, moment.minute) == (0, 0)
        return (moment.astimezone(ZoneInfo(time_zone)) if time_zone and not is_day else moment).date().isoformat()
    except (ValueError, OverflowError):
        return text


def _order(texts: list[str]) -> str:
    found = [match for text in texts if (match := EITHER_ORDER.fullmatch(text))]
    day_first = [match[0] for match in found if int(match[3]) <= 12 < int(match[1]) <= 31]
    month_first = [match[0] for match in found if int(match[1]) <= 12 < int(match[3]) <= 31]
    # No country writes the month first with dots.
    doubtful = [m[0] for m in found if m[2] != "." and int(m[1]) != int(m[3]) and max(int(m[1]), int(m[3])) <= 12]
    if day_first and month_first:
        problem = f"has both {day_first[0]} and {month_first[0]}, so its dates are in no one order"
    elif doubtful and not day_first and not month_first:
        problem = f"has dates such as {doubtful[0]}, where day and month cannot be told apart"
    else:
        return "month-first" if month_first else "day-first"
    raise Unreadable(f'{problem}. Set date_order = "day-first" or "month-first" under [reading].')


def _iso(text: str, order: str) -> str:
    if text.upper() in PLACEHOLDERS or text in ("0", "0000-00-00", "00.00.0000", "00/00/0000"):
        return ""
    try:
        return _day(WEEKDAY.sub("", unicodedata.normalize("NFKC", text).lower()), order).isoformat()
    except ValueError:
        return text


def _day(text: str, order: str) -> date:
    if match := re.fullmatch(r"(\d{4})[-/.年] ?(\d{1,2})[-/.月] ?(\d{1,2})[日.]?", text) or re.fullmatch(
        r"(\d{4})(\d\d)(\d\d)(?:\.0|t?\d{6})?", text
    ):
        return date(*map(int, match.groups()))
    if match := EITHER_ORDER.fullmatch(text):
        day, month = (match[1], match[3]) if order == "day-first" else (match[3], match[1])
        return date(full_year(match[4]), int(month), int(day))
    if re.fullmatch(r"[2-6]\d{4}(?:[.,]\d+)?", text):
        return SPREADSHEET_EPOCH + timedelta(int(text[:5]))
    numbers, words = re.findall(r"\d+", text), re.findall(r"[^\W\d]{3,}", text)
    months = [number for word in words for number, start in enumerate(MONTHS, 1) if re.match(start, word)]
    if len(numbers) != 2 or len(months) != 1 or max(map(len, numbers)) > 4:
        raise ValueError(text)
    year, day = numbers if len(numbers[0]) == 4 else reversed(numbers)
    return date(full_year(year), months[0], int(day))


def full_year(digits: str) -> int:
    return int(digits) if len(digits) > 2 else int(digits) + (2000 if int(digits) < 69 else 1900)
