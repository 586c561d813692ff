"""Many small quadratic programs at once. The last axis of every array runs over the programs."""

import numpy as np

from printer_char.arrays import Bools, Floats, Ints

_SLACK = 1e-9


def _solve_free(hessian: Floats, sides: Floats, free: Bools) -> Floats:
    """Solve for the free variables by Gauss-Jordan elimination; the others come out as zero."""
    size = len(hessian)
    system = np.concatenate([hessian * free, sides], axis=1) * free[:, None]
    system[range(size), range(size)] += ~free
    for at in range(size):
        pivot = system[at, at + 1 :] / system[at, at]
        system[:, at + 1 :] -= system[:, at, None] * pivot
        system[at, at + 1 :] = pivot
    return system[:, size:]


def _direction(
    hessian: Floats, gradient: Floats, free: Bools, room: Floats, exact: bool
) -> tuple[Floats, Floats]:
    """The best step of the free variables that adds `room` or less, and the price of that room."""
    both = _solve_free(hessian, np.stack([-gradient, np.ones_like(gradient)], axis=1), free)
    wanted, yielding = both.sum(axis=0)
    excess = (wanted - room) * (yielding > 0)
    price = (excess if exact else excess.clip(0)) / np.maximum(yielding, 1e-30)
    return both[:, 0] - price * both[:, 1], price


def minimize(
    hessian: Floats,
    gradient: Floats,
    start: Floats,
    low: Floats,
    high: Floats,
    total: float,
    exact: bool = False,
) -> Floats:
    """The x in a box, with a sum up to `total` or `exact`ly that, that minimizes a quadratic.

    A primal active-set method. `hessian` is (m, m, n) and convex, and `gradient` (m, n) is
    taken at `start`, which must be feasible. `low` and `high` are (m, n).
    """
    rows: Ints = np.arange(start.shape[1])
    result = start.copy()
    x = start
    free = (x > low + _SLACK) & (x < high - _SLACK)
    # Opening one bound a round is what guarantees progress; the first guess may open many.
    free |= (high > low) & np.where(x > low + _SLACK, gradient > 0, gradient < 0)
    for _ in range(4 * len(x) + 4):
        room = (total - x.sum(axis=0)).clip(0) * (not exact)
        step, price = _direction(hessian, gradient, free, room, exact)
        gaps = np.where(step > 0, high - x, x - low)
        reach = np.where(np.abs(step) > gaps + _SLACK, gaps / np.maximum(np.abs(step), _SLACK), 1)
        share = reach.min(axis=0)
        step *= share
        result[:, rows] = x = (x + step).clip(low, high)
        gradient = gradient + (hessian * step).sum(axis=1)

        blocked = share < 1
        gains = np.where(x > low + _SLACK, 1, -1) * (gradient + price) * (~free & (high > low))
        best = gains.max(axis=0)
        opening = ~blocked & (best > 1e-7)
        free = free & ~(blocked & (reach == share)) | opening & (gains == best)
        going = np.flatnonzero(blocked | opening)
        if not len(going):
            break
        rows = rows[going]
        free = free.take(going, axis=-1)
        x, hessian, gradient, low, high = (
            array.take(going, axis=-1) for array in (x, hessian, gradient, low, high)
        )
    return result
