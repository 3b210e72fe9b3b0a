"""Leaves one row per key in a file: duplicates merge, activity adds up, and rows that contradict are rejected."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from earlybell.intake.kinds import ATTRIBUTE, KEY_DEFAULTS
from earlybell.intake.rows import Rows
from earlybell.reading.table import Column, Integers, Mask, combined_codes

LARGEST_COUNT = 2**31 - 1


def settle_keys(rows: Rows) -> Mask:
    """Return the rows to store. Each then holds what the rows of its key say together."""
    keep = rows.sound()
    shared, starts = _sharing_a_key(rows, keep)
    if len(shared) and rows.preset and rows.preset.labs:
        _tell_labs_apart(rows, shared, starts)
        shared, starts = _sharing_a_key(rows, keep)
    if len(shared) and "is_void" in rows.columns:
        # A class dropped and joined again has a void row beside the real one.
        void = rows.columns["is_void"].among(["true"])[shared]
        yields = void & _spread(~np.logical_and.reduceat(void, starts), starts, len(shared))
        yields[np.setdiff1d(np.flatnonzero(void), starts)] = True
        keep[shared[yields]] = False
        shared, starts = _sharing_a_key(rows, keep)
    if len(shared):
        keep[shared] = False
        agreed = _add_up(rows, rows.kind.summed, shared, starts) if rows.kind.summed else _merge(rows, shared, starts)
        keep[shared[starts[agreed]]] = True
    return keep


def _sharing_a_key(rows: Rows, keep: Mask) -> tuple[Integers, Integers]:
    """The rows whose key is not theirs alone, grouped by key and then in file order, and where each group starts."""
    columns = [_with_default(rows.columns[name], name) for name in rows.kind.key if name in rows.columns]
    keys, bits = combined_codes(columns), len(keep).bit_length()
    if keys.max(initial=0) >> (63 - bits):
        keys = pd.factorize(keys)[0]
    # Sorting keys with the row's position in their low bits is several times faster than an argsort.
    keys <<= bits
    keys |= np.arange(len(keep), dtype=np.int32)
    packed = keys if keep.all() else keys[keep]
    packed.sort()
    repeats = np.zeros(len(packed) + 1, bool)
    repeats[1:-1] = (packed[1:] ^ packed[:-1]) < (1 << bits)
    is_shared = repeats[:-1] | repeats[1:]
    return packed[is_shared] & ((1 << bits) - 1), np.flatnonzero(~repeats[:-1][is_shared])


def _with_default(column: Column, name: str) -> Column:
    return column.map(lambda text: text or KEY_DEFAULTS[name]) if name in KEY_DEFAULTS else column


def _spread(per_group: Mask, starts: Integers, size: int) -> Mask:
    return np.repeat(per_group, np.diff(starts, append=size))


def _range_of(column: Column, shared: Integers, starts: Integers) -> tuple[Integers, Mask]:
    """Each group's last value in alphabetical order, which is blank only if all are, and whether it has another."""
    by_rank = pc.sort_indices(column.values).to_numpy().astype(np.int32)
    ranks = np.argsort(by_rank)[column.codes[shared]]
    highest = np.maximum.reduceat(ranks, starts)
    lowest = np.minimum.reduceat(np.where(column.blank()[shared], len(by_rank), ranks), starts)
    return by_rank[highest], lowest < highest


def _merge(rows: Rows, shared: Integers, starts: Integers) -> Mask:
    """Fill each group's first row from the others, since a blank contradicts nothing. Return the groups that agree."""
    disputed = np.full(len(starts), "", dtype=object)
    for name, column in rows.columns.items():
        if name not in rows.kind.key:
            merged, differs = _range_of(column, shared, starts)
            codes = column.codes.copy()
            codes[shared[starts]] = merged
            rows.columns[name] = Column(column.values, codes)
            if name not in rows.kind.descriptive:
                disputed[differs & (disputed == "")] = name.removeprefix(ATTRIBUTE)
    ends = np.append(starts[1:], len(shared))
    fix = "Remove the wrong row" + (
        ", or tell them apart by section, sitting or recorded_on." if rows.kind.name == "grades" else "."
    )
    for group in np.flatnonzero(disputed != ""):
        members = shared[starts[group] : ends[group]].tolist()
        for row in members:
            other = rows.place(members[1] if row == members[0] else members[0])
            rows.reasons[row] = f"shares its key with {other}, but the key's rows differ in {disputed[group]}. {fix}"
    agreed: Mask = disputed == ""
    return agreed


def _add_up(rows: Rows, name: str, shared: Integers, starts: Integers) -> Mask:
    column = rows.columns.get(name) or Column.constant("", len(rows))
    counts = np.array([int(text) if text.isdecimal() and len(text) < 10 else 1 for text in column.texts])[column.codes]
    counts[shared[starts]] = np.minimum(np.add.reduceat(counts[shared], starts), LARGEST_COUNT)
    codes, distinct = pd.factorize(counts)
    rows.columns[name] = Column(pa.array(distinct).cast(pa.string()), codes.astype(np.int32))
    return np.ones(len(starts), bool)


def _tell_labs_apart(rows: Rows, shared: Integers, starts: Integers) -> None:
    """Give a lecture and its lab a section each, named by what differs so that row order does not matter."""
    marks = [rows.columns[name] for name in rows.preset.labs if name in rows.columns] if rows.preset else []
    differs = np.logical_or.reduce([np.zeros(len(starts), bool), *(_range_of(m, shared, starts)[1] for m in marks)])
    labs = shared[_spread(differs, starts, len(shared))]
    section = rows.columns.get("section") or Column.constant("", len(rows))
    named = [" / ".join(filter(None, (column[row] for column in (section, *marks)))) for row in labs]
    source = np.arange(len(rows))
    source[labs] = len(rows) + np.arange(len(labs))
    rows.columns["section"] = Column.of([section.to_arrow(), pa.array(named, pa.string())]).take(source)
