"""Narrows deliveries to the terms or days in which they still matter, so that settling overlaps reads little."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

from earlybell.intake.record import Delivery


@dataclass(frozen=True)
class Share:
    """The rows of a delivery in some `parts` of its scope."""

    delivery: Delivery
    path: Path
    parts: frozenset[str]

    @classmethod
    def whole(cls, delivery: Delivery, folder: Path) -> "Share":
        return cls(delivery, delivery.rows(folder), frozenset(delivery.scope))

    @property
    def number(self) -> int:
        return self.delivery.number


def within(shares: Sequence[Share], parts: Collection[str]) -> list[Share]:
    return [replace(share, parts=kept) for share in shares if (kept := share.parts.intersection(parts))]


def holders(shares: Sequence[Share]) -> dict[str, list[Delivery]]:
    found = defaultdict(list)
    for share in shares:
        for part in share.parts:
            found[part].append(share.delivery)
    return found


def unreplaced(shares: Sequence[Share]) -> list[Share]:
    """Without the parts that a later version covers: each of their rows has been either dropped or sent again."""
    covered = defaultdict[int, set[str]](set)
    for later in shares:
        for earlier in later.delivery.replaces:
            covered[earlier].update(later.parts)
    return [replace(share, parts=left) for share in shares if (left := share.parts - covered[share.number])]


def without(shares: Sequence[Share], pairs: Collection[tuple[int, str]]) -> list[Share]:
    """Without these pairs of a delivery's number and a part."""
    narrowed = (replace(s, parts=frozenset(p for p in s.parts if (s.number, p) not in pairs)) for s in shares)
    return [share for share in narrowed if share.parts]


def contested(shares: Sequence[Share]) -> dict[str, list[Delivery]]:
    """The parts in which one delivery can change or drop another's rows. Overlapping terms share days, but no key."""
    return {
        part: group
        for part, group in holders(shares).items()
        if any(not set(one.terms).isdisjoint(other.terms) for one, other in combinations(group, 2))
    }
