"""Leaving out the traces of ink that do nothing for a color. Tonals are (channels, n) on 0-1."""

from dataclasses import replace

import numpy as np

from printer_char.arrays import Floats
from printer_char.separation.solver import Goal, Solver

_TRACE = 0.006  # Of a channel: too little to show in a gradient.
_STRAY = 0.04  # Of a channel, beside a tint. A solid hides this much of another ink.
_SAME_COLOR = 0.03
_STEPS = 4


def without_idle_traces(solver: Solver, goal: Goal, tonals: Floats) -> Floats:
    """A trace of an ink that brings the color no closer is left out."""
    traces = (tonals > goal.low) & (tonals < goal.low + _TRACE)
    rows = np.flatnonzero(traces.any(axis=0) & (not solver.space.exact))
    tried = tonals.copy()
    if len(rows):
        goal = goal.take(rows)
        clean = np.where(traces[:, rows], goal.low, tonals[:, rows])
        before, after = (goal.distances(solver.press.values(t)) for t in (tonals[:, rows], clean))
        tried[:, rows] = np.where(after <= before, clean, tonals[:, rows])
    return tried


def as_pure_tints(solver: Solver, goal: Goal, tonals: Floats) -> Floats:
    """A color that one ink prints alone loses the other inks that strayed into its recipe."""
    stray = tonals < goal.low + _STRAY
    is_tint = ((~stray).sum(axis=0) == 1) & (stray & (tonals > goal.low)).any(axis=0)
    rows = np.flatnonzero(is_tint & (not solver.space.exact))
    tried = tonals.copy()
    if len(rows):
        goal = replace(goal, high=np.where(stray, goal.low, goal.high)).take(rows)
        pure = solver.solve(goal, tonals[:, rows], _STEPS)
        is_met = goal.distances(solver.press.values(pure)) < _SAME_COLOR
        tried[:, rows] = np.where(is_met, pure, tonals[:, rows])
    return tried
