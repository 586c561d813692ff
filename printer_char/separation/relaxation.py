"""Separating a whole grid of colors at once, so that its recipes are accurate and also smooth.

This is the alternating direction method of multipliers. Each node is solved alone, near a smoothed
copy of the table. What the smoothing took from a node is added to its next round, so the two agree
in the end wherever the color is worth the bend.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import ndimage

from printer_char.arrays import Floats
from printer_char.separation.solver import Goal, Solver
from printer_char.separation.space import InkSpace

OVERRUN = 0.12  # How far an ink's values may run on past its bounds.
_STEPS = 2  # Of the solver in each round, which starts afresh from the smoothed table.


def blurred(table: Floats, width: float) -> Floats:
    """(channels, *nodes), by a Gaussian of that many nodes."""
    axes = tuple(range(1, table.ndim))
    return np.asarray(
        ndimage.gaussian_filter(table, width, mode="nearest", truncate=2.5, axes=axes)
    )


def smoothed(table: Floats, width: float) -> Floats:
    """With kinks rounded off. Adding back the blurred remainder leaves slopes and arcs in place."""
    once = blurred(table, width)
    return once + blurred(table - once, width)


def run_on(space: InkSpace, tonals: Floats, aims: Floats) -> Floats:
    """Tonals (channels, n), of which those at a bound follow their aims past it.

    Interpolated and then clipped, such values reach a bound where the true recipes do, not a node
    later. That keeps tints pure.
    """
    if space.exact:
        return tonals
    low = space.low[:, None]
    high = space.high[:, None]
    beyond = (aims - aims.clip(low, high)).clip(-OVERRUN, OVERRUN)
    at_bound = np.where(beyond < 0, tonals - low, high - tonals) < 1e-6
    return np.asarray(tonals + beyond * at_bound)


def relax(
    solver: Solver,
    goal: Goal,
    start: Floats,
    shape: tuple[int, ...],
    width: float,
    rounds: int,
    anchor_for: Callable[[Floats], Floats],
) -> Floats:
    """Tonals (channels, n) for a goal whose colors are the nodes of a grid of that shape.

    `width` is that of the smoothing, in nodes. `anchor_for` adds preferences to smoothed tonals.
    """
    smooth = start
    owed = np.zeros_like(smooth)
    for _ in range(rounds):
        aims = smooth - owed
        solved = solver.solve_all(replace(goal, anchor=anchor_for(aims)), smooth, _STEPS)
        solved = run_on(solver.space, solved, aims)
        smooth = smoothed((solved + owed).reshape(-1, *shape), width).reshape(smooth.shape)
        owed += solved - smooth
    return smooth
