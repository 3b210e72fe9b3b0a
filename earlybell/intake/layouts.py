"""Matches a file's headers to our columns: by settings, by a preset, or by our own names."""

import difflib
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from earlybell.intake.kinds import ATTRIBUTE, SYNONYMS, Kind
from earlybell.reading.limits import Unreadable
from earlybell.reading.tidying import likeliest_header, plain
from earlybell.settings.exports import Columns, Export, Source
from earlybell.settings.section import Section

# In a template, the file's name without its extension.
FILE_NAME = "file"
WIDE_COLUMNS = ("course_id", "grade")


class Preset(Section):
    name: str = "Earlybell"
    kind: str = ""
    columns: Columns = {}
    marks: list[str] = []
    labs: list[str] = []
    nobody: dict[str, list[str]] = {}
    scale: str | None = None


@cache
def presets() -> list[Preset]:
    declared = tomllib.loads(Path(__file__).with_name("presets.toml").read_text(encoding="utf-8"))
    return [Preset(**preset) for preset in declared["presets"]]


@dataclass(frozen=True)
class Layout:
    """Where each of our columns is under one header row, and which of them could not be found."""

    row: int
    headers: list[str]
    preset: Preset
    sources: dict[str, Source]
    missing: dict[str, Source | None]

    @property
    def used(self) -> set[str]:
        return {plain(header) for source in self.sources.values() for header in source.all_headers}

    def places(self) -> list[int]:
        used = self.used
        return [place for place, header in enumerate(self.headers) if plain(header) in used]


def find_layout(head: list[list[str]], kind: Kind, export: Export, attributes: Sequence[str] = ()) -> Layout | None:
    """The first row that has all we need, else the one that comes closest. None for an empty sheet."""
    likeliest = likeliest_header(head)
    if likeliest is None:
        return None
    closest = _match(likeliest, head[likeliest], kind, export, attributes)
    if not closest.missing:
        return closest
    sought = _sought(kind, export, attributes)
    for row, cells in enumerate(head):
        if sought.isdisjoint(map(plain, cells)):
            continue
        layout = _match(row, cells, kind, export, attributes)
        if not layout.missing:
            return layout
        closest = max(closest, layout, key=lambda candidate: len(candidate.sources))
    return closest


def _sought(kind: Kind, export: Export, attributes: Sequence[str]) -> set[str]:
    """Every header that could name one of our columns. A row with none of them is not worth matching."""
    described = [export.columns, *(preset.columns for preset in presets() if preset.kind == kind.name)]
    usual = [header for name in [*kind.fields, *attributes] for header in [name, *SYNONYMS.get(name, ())]]
    named = [header for columns in described for source in columns.values() for header in source.all_headers]
    return set(map(plain, usual + named))


def _match(row: int, headers: list[str], kind: Kind, export: Export, attributes: Sequence[str]) -> Layout:
    present = {plain(header) for header in headers} - {""} | {FILE_NAME}
    present |= {plain(name) for name in WIDE_COLUMNS if export.wide}

    def has(source: Source) -> bool:
        return _available(source, present) is not None

    def fits(preset: Preset) -> bool:
        needed = [source for name, source in preset.columns.items() if name in kind.required]
        return preset.kind == kind.name and all(map(has, needed)) and all(plain(m) in present for m in preset.marks)

    preset = next(filter(fits, presets()), Preset())
    sources: dict[str, Source] = {}
    for name in [*kind.fields, *attributes]:
        candidates = [preset.columns.get(name), *(Source(column=header) for header in [name, *SYNONYMS.get(name, ())])]
        found = next((source for source in candidates if source and has(source)), None)
        if (given := export.columns.get(name)) and given.column is None and given.value is None:
            # Only a translation was given, so it applies to the column wherever that was found.
            changes = {"values": (found.values if found else {}) | given.values}
            given = found and found.model_copy(
                update=changes | given.model_dump(include={"pattern"}, exclude_none=True)
            )
        if source := given if given and has(given) else found:
            sources[name] = _available(source, present) or source

    # A setting that finds nothing is a slip, unless the file is plainly in another layout than the one it describes.
    unmet = {name: source for name, source in export.columns.items() if not has(source)}
    is_other_layout = any(name in kind.required and name in sources for name in unmet)
    expected = [*kind.required, *(() if is_other_layout else (name for name in unmet if name in kind.fields))]
    missing = {name: unmet.get(name) for name in expected if name not in sources}
    ours = {name: source for name, source in sources.items() if name in kind.fields}
    named = {ATTRIBUTE + name: sources[name] for name in attributes if name in sources}
    return Layout(row, [header.strip() for header in headers], preset, ours | named, missing)


def _available(source: Source | None, present: set[str]) -> Source | None:
    """The source, without those of its fallbacks whose headers the file lacks."""
    if source is None:
        return None
    otherwise = _available(source.otherwise, present)
    if all(plain(header) in present for header in source.headers):
        return source.model_copy(update={"otherwise": otherwise})
    return otherwise


def explain_missing(layout: Layout, kind: Kind) -> Unreadable:
    headers = {plain(header): header for header in layout.headers if header and plain(header) not in layout.used}
    name, source = next(iter(layout.missing.items()))
    wanted = [f"{n} ({s.column}, say the settings)" if s else n for n, s in layout.missing.items()]
    close = difflib.get_close_matches(plain(source.headers[0] if source else name), headers, n=1, cutoff=0.5)
    shown = ", ".join(header[:40] for header in layout.headers[:30] if header)
    return Unreadable(
        f"has no column for {', '.join(wanted)}. Line {layout.row + 1} has: {shown}. Name the export's column under "
        f'[columns.{kind.name}] in earlybell.toml, such as {name} = "{headers[close[0]] if close else "its header"}".'
    )
