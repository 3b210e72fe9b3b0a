"""How many segments there are, and whether they can be trusted."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist, pdist
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score

from earlybell_ml.arrays import Integers
from earlybell_ml.segments.cmeans import FuzzyCMeans
from earlybell_ml.segments.relevance import explained
from earlybell_ml.segments.sweep import Doubles

FUZZINESS = (2.0, 1.5, 1.25, 1.1)
RESAMPLES = 5
MOST_STEPS = 300
STABLE = 0.7
CLEAR_SEPARATION = 0.7
# In shares of the outcome's variance.
TOLERANCE, WORTH_OF_GAPS = 0.003, 0.02
# A number of segments is in the running if it explains this share of what the best one does.
NEARLY_AS_MUCH = 0.93
# Each further segment is one more to plan for, and must earn this much silhouette.
COST_OF_A_SEGMENT = 0.03


@dataclass
class Quality:
    """One way of dividing the rows. `explained` is of held-out outcomes' variance; `separation` is a silhouette."""

    segments: int
    focus: float
    fuzziness: float
    explained: float
    membership: float
    separation: float
    smallest: float
    is_collapsed: bool
    stability: float | None = None

    @property
    def is_unstable(self) -> bool:
        return self.stability is not None and self.stability < STABLE


@dataclass
class Space:
    """The weighted rows at one focus. `held_out` puts each where it would be had its outcome not been learnt from."""

    focus: float
    points: Doubles
    held_out: Doubles


@dataclass
class Partition:
    model: FuzzyCMeans
    points: Doubles
    quality: Quality


def partition(model: FuzzyCMeans, space: Space, outcome: Doubles, pinned: bool) -> Partition:
    """Cluster the points. In many dimensions the centres can fall together; a lower fuzziness then parts them."""
    for fuzziness in [model.fuzziness] if pinned else FUZZINESS:
        fitted = clone(model).set_params(fuzziness=fuzziness).fit(space.points)
        quality = _measure(fitted, space, outcome)
        if not quality.is_collapsed and quality.membership >= 0.6:
            break
    return Partition(fitted, space.points, quality)


def stability(found: Partition, seed: int) -> float:
    """How well fresh fits on resampled rows agree with this one, as the mean adjusted Rand index."""
    random, points, agreement = np.random.default_rng(seed), found.points, []
    for attempt in range(RESAMPLES):
        again = clone(found.model).set_params(init=None, max_iter=MOST_STEPS, random_state=seed + 1 + attempt)
        again.fit(points[random.integers(len(points), size=len(points))])
        agreement.append(adjusted_rand_score(found.model.labels_, again.predict(points)))
    return float(np.mean(agreement))


def least_focused(partitions: list[Partition], seed: int) -> Partition:
    """Of partitions in order of focus, the first stable one that explains about as much as any."""
    whole = [found for found in partitions if not found.quality.is_collapsed] or partitions
    best = max((found.quality for found in whole), key=lambda quality: quality.explained)
    running = [found for found in whole if _rivals(found.quality, best)]
    for found in running:
        found.quality.stability = stability(found, seed)
        if not found.quality.is_unstable:
            return found
    return running[0]


def choose(partitions: list[Partition]) -> Partition:
    """The best separated of the sound partitions that explain nearly as much as any."""
    sound = [
        found
        for found in partitions
        if not (found.quality.is_collapsed or found.quality.is_unstable or found.quality.smallest < 0.02)
    ] or partitions
    most = max(found.quality.explained for found in sound)
    running = [found for found in sound if found.quality.explained >= min(NEARLY_AS_MUCH * most, most - TOLERANCE)]
    return max(running, key=lambda found: found.quality.separation - COST_OF_A_SEGMENT * found.quality.segments)


def order_like(earlier: Doubles, memberships: Doubles) -> Integers:
    """The order of clusters in which they share the most with the earlier segments of the same rows."""
    return np.asarray(linear_sum_assignment(earlier.T @ memberships, maximize=True)[1])


def _rivals(quality: Quality, best: Quality) -> bool:
    """Borders that follow real gaps between rows are worth a little more of the outcome's variance."""
    has_gaps = quality.separation > max(best.separation, CLEAR_SEPARATION)
    return quality.explained >= best.explained - (WORTH_OF_GAPS if has_gaps else TOLERANCE)


def _measure(model: FuzzyCMeans, space: Space, outcome: Doubles) -> Quality:
    count, centres, points = model.n_clusters, model.cluster_centers_, space.points
    share = explained(model.predict(space.held_out), outcome)
    membership = float(model.predict_proba(points).max(axis=1).mean())
    nearest, second = np.sort(cdist(centres, points), axis=0)[:2]
    smallest = float(np.bincount(model.labels_, minlength=count).min() / len(points))
    is_flat = membership < 1 / count + 0.15 * (1 - 1 / count)
    return Quality(
        segments=count,
        focus=space.focus,
        fuzziness=model.fuzziness,
        # Less what so many groups would explain by chance.
        explained=1 - (1 - share) * (len(points) - 1) / (len(points) - count),
        membership=membership,
        separation=float(np.mean((second - nearest) / np.maximum(second, 1e-12))),
        smallest=smallest,
        is_collapsed=bool(is_flat or smallest == 0 or pdist(centres).min() < 0.05 * model.spread_),
    )
