"""Drafts the calendar. A term code does not say when the term was, so the dates are only a start for the user."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta

from earlybell.reading.dates import full_year

# Each season's first day, length in days, and the words and letters that name it.
SEASONS = {
    "winter": ((1, 3), 70, "winter|wint?|wi|wn|冬"),
    "spring": ((1, 15), 115, "spring|spr|sp|s|春|весна"),
    "summer": ((5, 20), 80, "summer|summ?|su|sm|夏"),
    "fall": ((8, 26), 110, "fall|autumn|aut|fal?|fl|f|秋|осень"),
    "wintersemester": ((10, 1), 180, "wintersemester|wise|ws"),
    "sommersemester": ((4, 1), 180, "sommersemester|sose|ss"),
    "year": ((9, 1), 300, ""),
}
AUTUMN = ("fall", "wintersemester", "year")
# A term with under this share of the busiest one's rows is taken for a summer or other short term.
SHORT = 0.3
COLUMNS = ["term", "start_date", "end_date", "kind", "confirm"]


@dataclass(frozen=True)
class Code:
    """A term code taken apart. `part` names the term within its year."""

    year: int
    spans_years: bool
    part: str


def draft_calendar(rows_by_term: Mapping[str, int], today: date) -> list[list[str]]:
    codes = {term: code for term in rows_by_term if (code := _take_apart(term))}
    sizes = Counter[str]()
    for term, code in codes.items():
        sizes[code.part] += rows_by_term[term]
    named = {part: season for part in sizes if (season := _season(part))}
    numbered = _numbered_seasons({part: size for part, size in sizes.items() if part not in named})
    starts = {}
    for term, code in codes.items():
        season, years_on = numbered.get(code.part) or (named[code.part], 0)
        if code.spans_years:
            years_on = int(season not in AUTUMN)
        starts[term] = (date(code.year + years_on, *SEASONS[season][0]), season)
    # Some universities number an academic year by its end, which shows when a term with results has yet to begin.
    guessed = [term for term, code in codes.items() if code.part in numbered and not code.spans_years]
    if any(starts[term][0] > today and rows_by_term[term] for term in guessed):
        starts |= {term: (starts[term][0].replace(year=starts[term][0].year - 1), starts[term][1]) for term in guessed}

    has_quarters = any(
        season == "winter" and sizes[part] >= SHORT * max(sizes.values()) for part, season in named.items()
    )
    rows = []
    for term, (start, season) in starts.items():
        start, end = _dates(start, season, has_quarters)
        is_short = season == "summer" or (season == "winter" and not has_quarters)
        note = "year and season are guesses" if term in guessed else "days are typical, not yours"
        rows.append([term, str(start), str(end), "short" if is_short else "regular", note])
    unknown = [[term, "", "", "regular", "fill in the dates"] for term in sorted(rows_by_term.keys() - codes.keys())]
    return sorted(rows, key=lambda row: (row[1], row[0])) + unknown


def _dates(start: date, season: str, has_quarters: bool) -> tuple[date, date]:
    days = SEASONS[season][1]
    if has_quarters and season in ("spring", "summer"):
        start, days = start.replace(month=3 if season == "spring" else 6, day=25), 75 if season == "spring" else 55
    elif season == "winter" and not has_quarters:
        days = 10
    return start, start + timedelta(days)


def _take_apart(term: str) -> Code | None:
    text = term.lower()
    # Four digits that are no year are PeopleSoft's century, year and term.
    if (match := re.fullmatch(r"[0-4](\d\d)(\d)", text)) and not 1980 <= int(text) <= 2049:
        return Code(full_year(match[1]), False, match[2])
    if match := re.search(r"(?<!\d)((?:19|20)\d\d)", text):
        code = Code(int(match[1]), False, "")
    elif match := re.search(r"(?<!\d)(\d\d)(?!\d)", text) if re.search(r"[^\W\d]", text) else None:
        code = Code(full_year(match[1]), False, "")
    else:
        return None
    after, following = text[match.end() :], code.year + 1
    rest = re.sub(rf"^[-/–_ ]?{following}|^[-/–]{following % 100:02}(?!\d)", "", after)
    part = re.sub(
        r"[\W_]+|学年|学期|第|semester\b(?<!wintersemester)(?<!sommersemester)|term|季",
        "",
        text[: match.start()] + " " + rest,
    )
    return replace(code, spans_years=rest != after, part=part.translate(str.maketrans("一二三", "123")))


def _season(part: str) -> str | None:
    """The season that a word names. Summer 1 and Summer II are both summer."""
    fitting = (
        season
        for season, (_, _, words) in SEASONS.items()
        if re.fullmatch(words, part) or (season == "summer" and re.fullmatch(rf"(?:{words})(?:\d|i+|[ab])", part))
    )
    return next(fitting, None)


def _numbered_seasons(sizes: Mapping[str, int]) -> dict[str, tuple[str, int]]:
    """A season, and the years to add, for each numbered part of a year, from their order and sizes."""
    parts = sorted(sizes, key=lambda part: (len(part), part))
    regular = [part for part in parts if sizes[part] >= SHORT * max(sizes.values())]
    # A short term between the two long ones is their summer, so the code's year is a calendar year.
    from_spring = len(regular) == 2 and parts[-1] == regular[-1] and parts.index(regular[0]) < len(parts) - 2
    layouts = defaultdict(list, {1: [("fall", 0)], 2: [("fall", 0), ("spring", 1)]})
    layouts[3] = [("fall", 0), ("spring", 1), ("summer", 1)]
    layouts[4] = [("fall", 0), ("winter", 1), ("spring", 1), ("summer", 1)]
    seasons = dict(zip(regular, [("spring", 0), ("fall", 0)] if from_spring else layouts[len(regular)], strict=False))
    for place, part in enumerate(parts):
        before = [seasons[earlier] for earlier in parts[:place] if earlier in seasons]
        season, years_on = before[-1] if before else ("spring", 0)
        seasons.setdefault(
            part,
            ("winter", years_on + 1)
            if season == "fall" and part < max(regular)
            else ("summer", years_on + (season == "fall")),
        )
    return seasons
