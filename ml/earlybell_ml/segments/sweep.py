"""One iteration of fuzzy c-means, compiled, in a single pass over the rows.

Rows are held in blocks of columns by rows, in single precision: a block's work then stays in the processor's
cache, and every inner loop runs over adjacent numbers, which the compiler turns into vector instructions.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

Singles = NDArray[np.float32]
Doubles = NDArray[np.float64]

BLOCK = 512
# A row that sits on a centre belongs to it, without a division by zero.
FLOOR = np.float32(1e-24)
OPTIONS = {"cache": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz", "nnan"}}
Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    return cast(Function, njit(nogil=True, **OPTIONS)(function))


def inlined(function: Function) -> Function:
    """For inner loops. They allocate nothing, and counting references to their slices would cost a quarter more."""
    return cast(Function, njit(forceinline=True, _nrt=False, **OPTIONS)(function))


def blocks_of(rows: Doubles, origin: Doubles, unit: float) -> Singles:
    blocks = np.zeros((-(-len(rows) // BLOCK), rows.shape[1], BLOCK), dtype=np.float32)
    for at, block in enumerate(blocks):
        part = (rows[at * BLOCK : (at + 1) * BLOCK] - origin) / unit
        block[:, : len(part)] = part.T
    return blocks


@compiled
def sweep(
    blocks: Singles, count: int, centres: Singles, fuzziness: float, order: float, memberships: Singles
) -> tuple[Doubles, Doubles, float]:
    """Fill in `memberships` (blocks by clusters by rows). Returns each cluster's sum and weight, and the cost."""
    sums, mass, cost = np.zeros(centres.shape), np.zeros(len(centres)), 0.0
    squared, pull = np.empty((len(centres), BLOCK), np.float32), np.empty(BLOCK, np.float32)
    scratch = np.empty((3, BLOCK), np.float32)
    for at in range(len(blocks)):
        block, shares = blocks[at], memberships[at]
        for cluster in range(len(centres)):
            _squared_distances(block, centres[cluster], order, squared[cluster])
        _share_out(squared, fuzziness, shares, scratch)
        for cluster in range(len(centres)):
            _power(shares[cluster], fuzziness, pull)
            for row in range(count - at * BLOCK, BLOCK):
                pull[row] = 0
            mass[cluster] += _sum(pull)
            cost += float(_dot(pull, squared[cluster]))
            for column in range(len(block)):
                sums[cluster, column] += _dot(pull, block[column])
    return sums, mass, cost


@inlined
def _squared_distances(block: Singles, centre: Singles, order: float, out: Singles) -> None:
    """Minkowski distances of any order."""
    for row in range(BLOCK):
        out[row] = 0
    for column in range(len(block)):
        _add_gaps(block[column], centre[column], order, out)
    if order != 2:
        _power(out, 2.0 if order == np.inf else 2 / order, out)


@inlined
def _add_gaps(values: Singles, centre: np.float32, order: float, out: Singles) -> None:
    if order == 2:
        for row in range(BLOCK):
            gap = values[row] - centre
            out[row] += gap * gap
    elif order == np.inf:
        for row in range(BLOCK):
            out[row] = max(out[row], abs(values[row] - centre))
    else:
        for row in range(BLOCK):
            gap = abs(values[row] - centre)
            out[row] += gap if order == 1 else gap ** np.float32(order)


@inlined
def _share_out(squared: Singles, fuzziness: float, shares: Singles, scratch: Singles) -> None:
    least, total, ratio = scratch[0], scratch[1], scratch[2]
    for row in range(BLOCK):
        least[row], total[row] = np.inf, 0
    for cluster in range(len(squared)):
        for row in range(BLOCK):
            least[row] = min(least[row], squared[cluster, row])
    for cluster in range(len(squared)):
        # A ratio to the nearest centre is at most 1, so no power of it overflows, and the infinite one is crisp.
        for row in range(BLOCK):
            ratio[row] = max(least[row], FLOOR) / max(squared[cluster, row], FLOOR)
        _power(ratio, 1 / (fuzziness - 1), shares[cluster])
        for row in range(BLOCK):
            total[row] += shares[cluster, row]
    for cluster in range(len(squared)):
        for row in range(BLOCK):
            shares[cluster, row] /= total[row]


@inlined
def _power(values: Singles, exponent: float, out: Singles) -> None:
    """The usual exponents are spelt out, since a general power is not vectorised and costs ten times as much."""
    if exponent == 1:
        for row in range(BLOCK):
            out[row] = values[row]
    elif exponent == 2 or exponent == 4:
        for row in range(BLOCK):
            square = values[row] * values[row]
            out[row] = square if exponent == 2 else square * square
    elif exponent == 1.5 or exponent == 1.25:
        for row in range(BLOCK):
            root = np.sqrt(values[row])
            out[row] = values[row] * (root if exponent == 1.5 else np.sqrt(root))
    else:
        for row in range(BLOCK):
            out[row] = values[row] ** np.float32(exponent)


@inlined
def _dot(left: Singles, right: Singles) -> np.float32:
    total = np.float32(0)
    for row in range(BLOCK):
        total += left[row] * right[row]
    return total


@inlined
def _sum(values: Singles) -> np.float32:
    total = np.float32(0)
    for row in range(BLOCK):
        total += values[row]
    return total
