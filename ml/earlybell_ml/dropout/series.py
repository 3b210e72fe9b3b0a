"""Daily series, kept sparse until a batch of them is needed as a tensor."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from earlybell_ml.arrays import Floats, Integers

WEEK = 7
# A count in the course itself, and over the student's other courses.
MEASURES = ["count", "other_mean", "other_max", "other_min"]
# Every series has these channels. Any other is one of the platform's event types.
TOTALS = ["activity", "work"]


@dataclass(frozen=True, eq=False, slots=True)
class Days:
    """One registration's days with anything in them. Day 0 is the course's first, and the week before it is kept.

    All weekly rows of a registration hold the same object, which is how a network knows to read them in one pass.
    """

    day: Integers
    channel: Integers
    measures: Floats
    channel_names: tuple[str, ...]


def split_days(long: pd.DataFrame, keys: pd.Series) -> pd.Series:
    """The `Days` of each of `keys`, from a row per registration_key, day and channel with the MEASURES."""
    key_codes, distinct = pd.factorize(keys)
    owner = pd.Index(distinct).get_indexer(pd.Index(long["registration_key"]))
    rows = np.flatnonzero((owner >= 0) & (long["day"].to_numpy() >= -WEEK))
    rows = rows[np.argsort(owner[rows], kind="stable")]
    codes, names = pd.factorize(long["channel"])
    day, channel, channel_names = long["day"].to_numpy(np.int16)[rows], codes.astype(np.int32)[rows], tuple(names)
    measures = np.log1p(long[MEASURES].to_numpy(np.float32)[rows])
    edges = np.searchsorted(owner[rows], np.arange(len(distinct) + 1))
    series = np.empty(len(distinct), dtype=object)
    series[:] = [Days(day[s], channel[s], measures[s], channel_names) for s in map(slice, edges[:-1], edges[1:])]
    return pd.Series(series[key_codes], index=keys.index)


def commonest_events(series: Sequence[Days], limit: int) -> list[str]:
    used: Counter[str] = Counter()
    for days in series:
        used.update(days.channel_names[code] for code in np.unique(days.channel))
    return sorted(used.keys() - TOTALS, key=lambda name: (-used[name], name))[:limit]


def tensor(series: Sequence[Days], channels: Sequence[str], weeks: int) -> Floats:
    """Registrations × days × channels × measures, from a week before the start to the end of week `weeks`."""
    slots = {
        names: pd.Index(channels).get_indexer(pd.Index(names)) for names in {days.channel_names for days in series}
    }
    row = np.arange(len(series)).repeat([len(days.day) for days in series])
    day = np.concatenate([days.day for days in series]) + WEEK
    slot = np.concatenate([slots[days.channel_names][days.channel] for days in series])
    dense = np.zeros((len(series), (weeks + 1) * WEEK, len(channels), len(MEASURES)), dtype=np.float32)
    kept = (slot >= 0) & (day < dense.shape[1])
    dense[row[kept], day[kept], slot[kept]] = np.concatenate([days.measures for days in series])[kept]
    return dense
