"""Filling the gaps in each programme's predecessor grades, and measuring how wrong that is likely to be."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from earlybell_ml.arrays import Floats, Integers, Mask
from earlybell_ml.grades.imputers import IMPUTERS

# The mixture costs a matrix inversion per student and step, which is too slow to try unasked.
QUICK = [name for name in IMPUTERS if name != "mixture"]
HIDDEN_GRADES, FEWEST_PER_PROGRAM = 2000, 30


@dataclass(frozen=True)
class _Matrix:
    """One programme's grades, and where in them each of its cells lies."""

    cells: Integers
    rows: Integers
    columns: Integers
    grades: Floats


def fill_gaps(cells: pd.DataFrame, pinned: str | None = None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the wanted cells that had no grade, filled, and each imputer's `rmse` on known grades hidden from it.

    `cells` has `program`, `transcript`, `course_id`, `merit` and `is_wanted`, which is true where a forecast rests on
    the cell. The other cells only inform. The imputer with the least error fills the gaps, and is listed first.
    """
    merits, wanted = cells.merit.to_numpy(float), cells.is_wanted.to_numpy(bool)
    transcripts, courses = cells.transcript.to_numpy(), pd.factorize(cells.course_id, sort=True)[0]
    matrices = []
    for own in map(np.asarray, cells.groupby("program", dropna=False).indices.values()):
        rows, columns = (np.unique(keys[own], return_inverse=True)[1] for keys in (transcripts, courses))
        grades = np.full((rows.max() + 1, columns.max() + 1), np.nan)
        grades[rows, columns] = merits[own]
        if np.isnan(merits[own][wanted[own]]).any() and not np.isnan(grades).all():
            matrices.append(_Matrix(own, rows, columns, grades))

    errors = _measure(matrices, wanted & ~np.isnan(merits), [pinned] if pinned else QUICK)
    filled = np.full(len(cells), np.nan)
    for matrix in matrices:
        gaps = wanted[matrix.cells] & np.isnan(merits[matrix.cells])
        filled[matrix.cells[gaps]] = _guess(
            errors.imputer.iloc[0], matrix.grades, matrix.rows[gaps], matrix.columns[gaps]
        )
    return cells.assign(merit=filled)[~np.isnan(filled)], errors


def _guess(imputer: str, grades: Floats, rows: Integers, columns: Integers) -> Floats:
    distinct, places = np.unique(rows, return_inverse=True)
    return IMPUTERS[imputer]().fit(grades).transform(grades[distinct])[places, columns] if len(rows) else np.empty(0)


def _measure(matrices: list[_Matrix], can_hide: Mask, imputers: list[str]) -> pd.DataFrame:
    """Hide at most one grade a student, so that the rest of the row is nearly as full as it really is."""
    random, squares, count = np.random.default_rng(0), dict.fromkeys(imputers, 0.0), 0
    for matrix in matrices:
        shuffled = random.permutation(np.flatnonzero(can_hide[matrix.cells]))
        firsts = np.sort(np.unique(matrix.rows[shuffled], return_index=True)[1])
        hidden = shuffled[firsts][: max(HIDDEN_GRADES // len(matrices), FEWEST_PER_PROGRAM)]
        where, blanked = (matrix.rows[hidden], matrix.columns[hidden]), matrix.grades.copy()
        blanked[where], count = np.nan, count + len(hidden)
        for name in imputers:
            squares[name] += float(np.sum((_guess(name, blanked, *where) - matrix.grades[where]) ** 2))
    rmse = [np.sqrt(total / count) if count else np.nan for total in squares.values()]
    return pd.DataFrame({"imputer": imputers, "hidden_grades": count, "rmse": rmse}).sort_values("rmse", kind="stable")
