"""Mixed columns as numbers between 0 and 1."""

import re
import zlib
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from earlybell_ml.segments.sweep import Doubles

MOST_ONE_HOT = 24
BUCKETS = 32
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|guid|emplid|pidm|ssn)($|[\W_])|^studentid$)|[a-z]I[Dd]$")
SERIAL_DIGITS = 5
# Anything larger is a code for a gap, and its square would overflow.
LARGEST = 1e100


@dataclass
class Column:
    """How one input is encoded. A gap in a number is filled with the median, and marked if gaps were seen."""

    name: str
    encoding: Literal["number", "label", "one-hot", "hashed"]
    levels: list[str] = field(default_factory=list)
    low: float = 0.0
    high: float = 1.0
    median: float = 0.0
    has_gaps: bool = False

    @property
    def width(self) -> int:
        widths = {"number": 1 + self.has_gaps, "label": 1, "one-hot": len(self.levels), "hashed": BUCKETS}
        return widths[self.encoding]

    def encode(self, values: "pd.Series[Any]") -> Doubles:
        if self.encoding == "number":
            numbers = numbers_of(values)
            gaps = np.isnan(numbers)
            scaled = (np.where(gaps, self.median, numbers).clip(self.low, self.high) - self.low) / (
                self.high - self.low
            )
            return np.column_stack([scaled, gaps][: self.width])
        codes, seen = pd.factorize(levels_of(values))
        if self.encoding == "hashed":
            places = np.array([zlib.crc32(level.casefold().encode()) % BUCKETS for level in seen], dtype=int)[codes]
        else:
            places = pd.Index([level.casefold() for level in self.levels]).get_indexer(seen.str.casefold())[codes]
        if self.encoding == "label":
            return np.where(places < 0, 0.5, places)[:, None]
        # Two different levels are then as far apart as the two ends of a number's range.
        return np.asarray((places[:, None] == np.arange(self.width)) * np.sqrt(0.5))


class Encoder(BaseEstimator):
    """Learns each column's encoding from its type and cardinality. `left_out_` gives the reason for each one unused."""

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        reasons = {name: _why_unusable(name, X[name]) for name in X.columns}
        self.left_out_ = {name: reason for name, reason in reasons.items() if reason}
        self.columns_ = [_describe(name, X[name]) for name in X.columns if name not in self.left_out_]
        return self

    def transform(self, X: pd.DataFrame) -> Doubles:
        return np.hstack([column.encode(X[column.name]) for column in self.columns_])

    @property
    def sources(self) -> np.ndarray[Any, np.dtype[np.intp]]:
        """For each encoded column, the place in `columns_` of the input that it came from."""
        return np.repeat(np.arange(len(self.columns_)), [column.width for column in self.columns_])


def is_number(values: "pd.Series[Any]") -> bool:
    return pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values)


def numbers_of(values: "pd.Series[Any]") -> Doubles:
    numbers = values.to_numpy(dtype=float, na_value=np.nan)
    return np.where(np.abs(numbers) < LARGEST, numbers, np.nan)


def levels_of(values: "pd.Series[Any]") -> "pd.Series[str]":
    """A blank is a level of its own. Spellings that differ only in letter case become the first one seen."""
    codes, seen = pd.factorize(values.astype("str").fillna(""))
    first = pd.Series(seen).groupby(seen.str.casefold().to_numpy()).transform("first")
    return pd.Series(first.array.take(codes), index=values.index, dtype="str")


def looks_like_id(name: str, values: "pd.Series[Any]") -> bool:
    known = values.dropna()
    distinct = known.nunique()
    if ID_NAME.search(name) and distinct > min(MOST_ONE_HOT, len(known) / 2):
        return True
    if not is_number(values):
        return distinct > max(len(known) / 2, 10)
    numbers = numbers_of(known)
    if distinct < max(0.95 * len(known), 10) or (numbers != numbers.round()).any():
        return False
    # Whole numbers that hardly repeat are ids if they count the rows, or are all of one length and close together.
    counts_rows = np.ptp(numbers) < 1.5 * distinct
    one_length = numbers.min() >= 10**SERIAL_DIGITS and np.ptp(np.log10(numbers).astype(int)) == 0
    return bool(counts_rows or (one_length and numbers.max() < 1.5 * numbers.min()))


def _why_unusable(name: str, values: "pd.Series[Any]") -> str | None:
    if is_number(values):
        values = pd.Series(numbers_of(values))
    if values.isna().all():
        return "it is empty"
    if (values if is_number(values) else levels_of(values)).nunique(dropna=False) == 1:
        return "it has one value"
    return "it looks like an id" if looks_like_id(name, values) else None


def _describe(name: str, values: "pd.Series[Any]") -> Column:
    if not is_number(values):
        levels = sorted(levels_of(values).unique())
        if len(levels) > MOST_ONE_HOT:
            return Column(name, "hashed")
        return Column(name, "label" if len(levels) == 2 else "one-hot", levels)
    numbers = numbers_of(values)
    # A few wild values would otherwise squeeze all the others into a corner of the range.
    least, low, median, high, most = np.nanquantile(numbers, [0, 0.005, 0.5, 0.995, 1], method="nearest").tolist()
    if low == high:
        low, high = least, most if most > least else least + 1
    return Column(name, "number", low=low, high=high, median=median, has_gaps=bool(np.isnan(numbers).any()))
