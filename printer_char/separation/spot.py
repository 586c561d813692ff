"""Recipes for spot colors: few inks, and no dot too small to print.

These choose between inks, so like colors may get unlike recipes. They are not for pictures.
"""

import itertools
from dataclasses import dataclass, replace

import numpy as np

from printer_char.arrays import Bools, Floats
from printer_char.separation.solver import Goal, Solver

_TRIAL_STEPS = 5  # To rank each set of inks.
_STEPS = 12
_FINALISTS = 3  # Of the sets of inks that one member ranks best, to be tried by the ensemble.
_PREFERENCE = 0.2  # What a full channel's departure from the usual recipe costs, between equals.


def _costs(solver: Solver, goal: Goal, tonals: Floats) -> Floats:
    """(n,), infinite where the bounds leave no recipe."""
    space = solver.space
    possible = goal.low.sum(axis=0) <= space.total + 1e-4
    if space.exact:
        possible &= goal.high.sum(axis=0) >= space.total
    departure = np.abs(tonals - goal.anchor.clip(0, 1)).sum(axis=0)
    costs = goal.distances(solver.press.values(tonals)) + _PREFERENCE * departure
    return np.where(possible, costs, np.inf)


def _best(solver: Solver, goals: list[Goal], start: Floats) -> tuple[Goal, Floats]:
    """For each color, the bounds among those of `goals` that come closest, and their tonals."""
    tonals = np.array([solver.solve(goal, start, _STEPS) for goal in goals])
    costs = [_costs(solver, *tried) for tried in zip(goals, tonals, strict=True)]
    winner = np.argmin(costs, axis=0)[None, None]
    low, high, best = (
        np.take_along_axis(np.array(arrays), winner, axis=0)[0]
        for arrays in ([goal.low for goal in goals], [goal.high for goal in goals], tonals)
    )
    return replace(goals[0], low=low, high=high), best


@dataclass(frozen=True)
class SpotRules:
    max_inks: int | None = None
    min_dot: float = 0  # On 0-1.

    def _too_small(self, solver: Solver, tonals: Floats) -> Bools:
        return (tonals > 0) & (tonals < self.min_dot) & solver.space.free[:, None]

    def _ink_sets(self, solver: Solver) -> Bools:
        """(sets, channels): each choice of as many inks as are allowed. Fixed inks count."""
        assert self.max_inks is not None
        space = solver.space
        spare = self.max_inks - int((space.low > 0).sum())
        choices = {
            choice
            for mixable in (np.flatnonzero(inks & space.free) for inks in space.ink_sets)
            for choice in itertools.combinations(mixable, min(spare, len(mixable)))
        }
        return np.array([np.isin(range(len(space.low)), choice) for choice in sorted(choices)])

    def _with_few_inks(self, solver: Solver, goal: Goal, usual: Floats) -> tuple[Goal, Floats]:
        sets = self._ink_sets(solver)
        rough = solver.rough
        costs = []
        for inks in sets:
            trial = replace(goal, high=np.where(inks[:, None], goal.high, goal.low))
            costs.append(_costs(rough, trial, rough.solve(trial, usual, _TRIAL_STEPS)))
        finalists = [
            replace(goal, high=np.where(sets[ranked].T, goal.high, goal.low))
            for ranked in np.argsort(costs, axis=0)[:_FINALISTS]
        ]
        return _best(solver, finalists, usual)

    def _without_small_dots(self, solver: Solver, goal: Goal, tonals: Floats) -> Floats:
        """Each ink that is too faint in turn goes to nothing or to the least dot, as does best."""
        too_small = self._too_small(solver, tonals)
        rows = np.flatnonzero(too_small.any(axis=0))
        if not len(rows):
            return tonals
        ink = np.arange(len(tonals))[:, None] == too_small[:, rows].argmax(axis=0)
        goal = goal.take(rows)
        dropped = replace(goal, high=np.where(ink, 0, goal.high))
        raised = replace(goal, low=np.where(ink, self.min_dot, goal.low))
        mended = tonals.copy()
        mended[:, rows] = self._without_small_dots(
            solver, *_best(solver, [dropped, raised], tonals[:, rows])
        )
        return mended

    def apply(self, solver: Solver, goal: Goal, usual: Floats) -> Floats:
        """The `usual` tonals (channels, n), with those that break a rule solved again."""
        solver = solver.held(growth=0)
        tonals = usual.copy()
        high = np.where(solver.space.apart @ (usual > 0), goal.low, goal.high)
        rows = np.flatnonzero((usual > 0).sum(axis=0) > (self.max_inks or len(usual)))
        if len(rows):
            chosen, tonals[:, rows] = self._with_few_inks(solver, goal.take(rows), usual[:, rows])
            high[:, rows] = chosen.high
        if self.max_inks:  # No other ink may come in to make up for a dot.
            high = np.where(tonals > 0, high, goal.low)
        return self._without_small_dots(solver, replace(goal, high=high), tonals)
