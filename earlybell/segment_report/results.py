"""Learn segments from a table or place its rows in saved ones, and write the results."""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from earlybell.durable import atomically
from earlybell.reading.tidying import FORMULA_START
from earlybell.refusal import Refusal
from earlybell.segment_report.found import Found
from earlybell.segment_report.page import render
from earlybell.segment_report.source import STRAY_WORDS, Source
from earlybell_ml import storage
from earlybell_ml.segments.encoding import ID_NAME, looks_like_id, numbers_of
from earlybell_ml.segments.segmenter import Segmenter, UnfitError

REPORT, MEMBERSHIPS, SAVED = "report.html", "memberships.csv", "segmentation.skops"


def prepare(out: Path, file: Path) -> None:
    """Refuse a folder that cannot be used before any slow work."""
    if any((out / name).is_file() and (out / name).samefile(file) for name in (REPORT, MEMBERSHIPS, SAVED)):
        raise Refusal(f"The results would replace {file}. Choose another --out folder.")
    if not next(folder for folder in (out, *out.absolute().parents) if folder.exists()).is_dir():
        raise Refusal(f"--out {out} is not a folder. Choose another.")


def learn(source: Source, outcome: str, ignore: list[str], categories: list[str], method: dict[str, Any]) -> Found:
    outcome = source.find(outcome, "--outcome names")
    ignored = {source.find(name, "--ignore names") for name in _listed(ignore, source)}
    coded = {source.find(name, "--category names") for name in _listed(categories, source)}
    values = numbers_of(source.numbers(outcome))
    names = [name for name in source.columns if name not in {outcome, *ignored}]
    if not names:
        raise Refusal(f"{source.name} has no column to segment by besides {outcome}.")
    inputs = pd.DataFrame({name: source.text(name) if name in coded else source.typed(name) for name in names})
    # Where a student has several rows, they must not be tested on what was learnt from each other.
    students = next((source.columns[name].codes for name in _ids(source)), None)
    try:
        segmenter = Segmenter(**method).fit(inputs, values, students)
    except UnfitError as error:
        raise Refusal(f"{source.name} cannot be segmented by {outcome}: {error}.") from None
    return Found(source, inputs, outcome, values, segmenter)


def place(source: Source, saved: Path, outcome: str | None) -> Found:
    path = saved / SAVED if saved.is_dir() else saved
    try:
        stored = storage.load(path)
        learnt_on, segmenter = str(stored["outcome"]), stored["segmenter"]
        columns = segmenter.encoder_.columns_
    except (OSError, zipfile.BadZipFile, TypeError, KeyError, ValueError, AttributeError):
        raise Refusal(f"{path} is not a saved segmentation. Give --apply the --out folder of an earlier run.") from None
    inputs = {}
    for column in columns:
        name = source.find(column.name, "the saved segments need")
        is_number = column.encoding == "number"
        inputs[column.name] = source.numbers(name, STRAY_WORDS) if is_number else source.text(name)
        levels = [level.casefold() for level in column.levels]
        if levels and (new := (~source.text(name).fillna("").str.casefold().isin(levels)).sum()):
            source.notes.append(f"{name} has values that the saved segments never saw, in {new:,} of the rows.")
    present = source.find(outcome, "--outcome names") if outcome else source.match(learnt_on)
    values = numbers_of(source.numbers(present)) if present else np.full(len(source.lines), np.nan)
    return Found(source, pd.DataFrame(inputs), present or learnt_on, values, segmenter, is_applied=True)


def write(found: Found, out: Path) -> None:
    page = render(found)
    try:
        with atomically(out / MEMBERSHIPS, private=True) as draft, draft.open("wb") as stream:
            stream.write("\ufeff".encode())  # or Excel misreads every name that is not ASCII
            pyarrow.csv.write_csv(pa.Table.from_pandas(_memberships(found)), stream)
        with atomically(out / REPORT, private=True) as draft:
            draft.write_text(page, encoding="utf-8")
        if not found.is_applied:
            with atomically(out / SAVED, private=True) as draft:
                storage.save({"outcome": found.outcome_name, "segmenter": found.segmenter}, draft)
    except OSError as error:
        raise Refusal(f"{out} cannot be written to ({error.strerror}). Close its files, or choose another.") from None


def _listed(options: list[str], source: Source) -> list[str]:
    """Options may be repeated, or separated by commas where a column's own name has none."""
    return [name.strip() for text in options for name in ([text] if text in source.columns else text.split(","))]


def _ids(source: Source) -> list[str]:
    """The columns that are named as ids and behave as such, the one with the most values first."""
    ids = [name for name in source.columns if ID_NAME.search(name) and looks_like_id(name, source.text(name))]
    return sorted(ids, key=lambda name: -len(source.columns[name].values))


def _memberships(found: Found) -> pd.DataFrame:
    shares, source = found.memberships, found.source
    labels = shares.argmax(axis=1)
    own = {
        "segment": labels + 1,
        "membership": shares.max(axis=1).round(4),
        "segment_name": _as_text(pd.Series(found.segmenter.names_, dtype="str")).array.take(labels),
        **{f"membership_{at + 1}": column.round(4) for at, column in enumerate(shares.T)},
    }
    unused = (source.match(name) for name, why in found.segmenter.encoder_.left_out_.items() if why.endswith("an id"))
    ids = pd.Series([name for name in dict.fromkeys([*_ids(source), *unused]) if name and name not in own], dtype="str")
    keys = {header: _as_text(source.text(name)) for header, name in zip(_as_text(ids), ids, strict=True)}
    return pd.DataFrame({"line": source.lines} | keys | own)


def _as_text(cells: "pd.Series[str]") -> "pd.Series[str]":
    return cells.str.replace(FORMULA_START, r"'\1", regex=True)
