"""What sets each segment apart, in plain words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from earlybell_ml.arrays import Integers
from earlybell_ml.segments.encoding import MOST_ONE_HOT, is_number, levels_of, numbers_of
from earlybell_ml.segments.sweep import Doubles

# Differences from everyone, in standard deviations.
NOTABLE, STRIKING = 0.3, 1.1
MOST_TRAITS = 5
# Two inputs that correlate this much say the same thing, and a name needs only one of them.
REDUNDANT = 0.7

Sample = dict[tuple[str, str | None], "pd.Series[float]"]
# Per column, better words for being "high", "low" or "blank" in it.
Wording = dict[str, dict[str, str]]


@dataclass
class Trait:
    """An input's mean, or the share of rows at one `level` of it, in a segment and among everyone."""

    column: str
    level: str | None
    value: float
    overall: float
    difference: float

    def phrase(self, wording: Wording) -> str:
        own, size = wording.get(self.column, {}), abs(self.difference)
        if self.level is not None:
            often = "" if self.value >= 0.9 else "mostly " if self.value > 0.5 else "often "
            return often + (f"{self.column}: {self.level}" if self.level else own.get("blank", f"no {self.column}"))
        if size < NOTABLE:
            return f"middling {self.column}"
        side = "high" if self.difference > 0 else "low"
        return own.get(side, f"{'much ' * (size >= STRIKING)}{side}er {self.column}")


@dataclass
class Profile:
    segment: int  # from 1
    name: str
    size: int
    share: float
    membership: float | None
    outcome: float | None  # the mean, where any is known
    quartiles: list[float] | None
    traits: list[Trait]  # every measure, the most telling first

    @property
    def notable(self) -> list[Trait]:
        """The most telling trait of each input that sets the segment apart."""
        best: dict[str, Trait] = {}
        for trait in self.traits:
            if (trait.difference if trait.level is not None else abs(trait.difference)) >= NOTABLE:
                best.setdefault(trait.column, trait)
        return list(best.values())[:MOST_TRAITS]


def describe(
    X: pd.DataFrame, outcome: Doubles, memberships: Doubles, weights: dict[str, float], wording: Wording
) -> list[Profile]:
    """Profile each segment on the weighted inputs, and name it for its traits."""
    labels, count = memberships.argmax(axis=1), memberships.shape[1]
    traits: list[list[Trait]] = [[] for _ in range(count)]
    sample: Sample = {}
    for column in weights:
        for level, values in _measures(X[column]):
            sample[column, level] = pd.Series(values[:: len(values) // 5000 + 1])
            for segment, trait in _traits(column, level, values, labels):
                traits[segment].append(trait)
    profiles = []
    for segment, own in enumerate(traits):
        members = labels == segment
        known = outcome[members & ~np.isnan(outcome)]
        profiles.append(
            Profile(
                segment=segment + 1,
                name="",
                size=int(members.sum()),
                share=float(members.mean()),
                membership=float(memberships[members, segment].mean()) if members.any() else None,
                outcome=float(known.mean()) if len(known) else None,
                quartiles=np.quantile(known, [0.25, 0.5, 0.75]).tolist() if len(known) else None,
                traits=sorted(own, key=lambda trait: -abs(trait.difference) * (weights[trait.column] + 0.002) ** 0.25),
            )
        )
    _name(profiles, sample, max(weights, key=lambda column: weights[column]), wording)
    return profiles


def _measures(values: "pd.Series[Any]") -> Iterator[tuple[str | None, Doubles]]:
    """A number and its gaps, or whether a row is at each of the common levels. A column of 0 and 1 has levels."""
    if is_number(values):
        numbers = numbers_of(values)
        gaps = np.isnan(numbers)
        if np.isin(numbers[~gaps], (0, 1)).all():
            yield from ((level, (numbers == at).astype(float)) for at, level in enumerate("01"))
        else:
            yield None, numbers
        if gaps.any():
            yield "", gaps.astype(float)
        return
    codes, levels = pd.factorize(levels_of(values))
    for code in np.argsort(-np.bincount(codes), kind="stable")[:MOST_ONE_HOT]:
        yield levels[code], (codes == code).astype(float)


def _traits(column: str, level: str | None, values: Doubles, labels: Integers) -> Iterator[tuple[int, Trait]]:
    known = ~np.isnan(values)
    if not known.any():
        return
    values, labels = values[known], labels[known]
    overall, spread = float(values.mean()), float(values.std()) or 1.0
    sizes, sums = np.bincount(labels), np.bincount(labels, values)
    for segment in np.flatnonzero(sizes):
        mean = float(sums[segment] / sizes[segment])
        yield int(segment), Trait(column, level, mean, overall, (mean - overall) / spread)


def _name(profiles: list[Profile], sample: Sample, heaviest: str, wording: Wording) -> None:
    """Two traits make a name, and more are added where two segments would share one."""
    words = [[trait.phrase(wording) for trait in _name_traits(profile, sample, heaviest)] for profile in profiles]
    lengths = [2] * len(profiles)
    for _ in range(MOST_TRAITS):
        names = [", ".join(own[:length]) or "no clear trait" for own, length in zip(words, lengths, strict=True)]
        uses = Counter(names)
        lengths = [length + (uses[name] > 1) for name, length in zip(names, lengths, strict=True)]
    # Segments that differ only by degree are told apart by that degree, or failing that by their numbers.
    means = [next((t.value for t in own.traits if (t.column, t.level) == (heaviest, None)), None) for own in profiles]
    names = [
        name if uses[name] == 1 or mean is None else f"{name} ({heaviest} about {float(f'{mean:.3g}'):,g})"
        for name, mean in zip(names, means, strict=True)
    ]
    for profile, name in zip(profiles, names, strict=True):
        profile.name = name[0].upper() + name[1:] + (f" ({profile.segment})" if names.count(name) > 1 else "")


def _name_traits(profile: Profile, sample: Sample, heaviest: str) -> list[Trait]:
    """The weightiest input always comes first, so that names can be compared; then whatever adds to it."""
    chosen = [trait for trait in profile.traits if trait.column == heaviest and trait.level is None]
    repeats = []
    for trait in profile.notable:
        if trait in chosen:
            continue
        with np.errstate(invalid="ignore", divide="ignore"):
            ties = [(sample[trait.column, trait.level].corr(sample[c.column, c.level]), c) for c in chosen]
        if any(abs(r) > REDUNDANT and r * trait.difference * other.difference > 0 for r, other in ties):
            repeats.append(trait)
        else:
            chosen.append(trait)
    return chosen + repeats
