"""The compiled core of local linear reconstruction: nearest rows, weighted by sequential minimal optimisation."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from earlybell_ml.arrays import Floats, Integers, Mask

Function = TypeVar("Function", bound=Callable[..., Any])

TOLERANCE = 1e-6
MAX_STEPS = 100_000


def compiled(function: Function) -> Function:
    """Without the GIL, so that plain threads use every core; numba's own pool does not survive Airflow's forks."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


@compiled
def keep_nearest(distances: Floats, gaps: Mask, donor_gaps: Mask, nearest: Integers) -> None:
    """Write each row's nearest donors into `nearest`, closest first. Places that no donor takes are left alone.

    A donor that lacks everything the row lacks has nothing to give. That also keeps a row from being its own neighbour.
    """
    k = nearest.shape[1]
    best = np.empty(k, np.float32)
    for row in range(len(distances)):
        best[:] = np.inf
        for donor in range(distances.shape[1]):
            distance = distances[row, donor]
            if distance >= best[k - 1]:
                continue
            gives = False
            for column in range(gaps.shape[1]):
                gives |= gaps[row, column] & ~donor_gaps[donor, column]
            if not gives:
                continue
            place = k - 1
            while place > 0 and best[place - 1] > distance:
                best[place], nearest[row, place] = best[place - 1], nearest[row, place - 1]
                place -= 1
            best[place], nearest[row, place] = distance, donor


@compiled
def _worst_pair(gram: Floats, gradient: Floats, weights: Floats, usable: int) -> tuple[int, int, float]:
    """The weight to raise, the weight to lower and the unclipped step, which is 0 once the KKT conditions hold.

    They hold when no positive weight has a larger gradient than the smallest.
    """
    up = 0
    for i in range(usable):
        if gradient[i] < gradient[up]:
            up = i
    down, step, best = up, 0.0, 0.0
    for i in range(usable):
        violation = gradient[i] - gradient[up]
        if weights[i] > 0 and violation >= TOLERANCE:
            # Identical neighbours have no curvature between them.
            optimum = violation / (gram[up, up] + gram[i, i] - 2 * gram[up, i] + 1e-12)
            if optimum * violation > best:
                down, step, best = i, optimum, optimum * violation
    return up, down, step


@compiled
def minimise_on_simplex(grams: Floats, weights: Floats) -> None:
    """Minimise ½ wᵀGw over w ≥ 0 and Σw = 1 for each G, in place, among the leading weights that start positive.

    With G the Gram matrix of the neighbours' differences from x, that is ½‖Pw − x‖².
    """
    gradient = np.empty(weights.shape[1])
    for row in range(len(grams)):
        gram, w = grams[row], weights[row]
        usable = 0
        for i in range(len(w)):
            usable += w[i] > 0
            gradient[i] = 0.0
            for j in range(len(w)):
                gradient[i] += gram[i, j] * w[j]
        for _ in range(MAX_STEPS):
            up, down, step = _worst_pair(gram, gradient, w, usable)
            if step == 0:
                break
            step = step if step < w[down] else w[down]
            w[up] += step
            w[down] -= step
            for i in range(usable):
                gradient[i] += step * (gram[up, i] - gram[down, i])
