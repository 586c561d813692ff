"""A coarse, smooth table of recipes for all colors, in gamut and out.

It decides among the many recipes that give one color, and where colors out of gamut go.
"""

from dataclasses import dataclass, replace

import numpy as np

from printer_char.arrays import Floats
from printer_char.neighbors import nearest
from printer_char.separation.grid import ColorGrid
from printer_char.separation.matching import match_weights
from printer_char.separation.preferences import BlackGeneration, Preferences
from printer_char.separation.press import Press
from printer_char.separation.relaxation import blurred, relax
from printer_char.separation.samples import scattered_tonals
from printer_char.separation.solver import Goal, Hold, Solver
from printer_char.separation.space import InkSpace

_SAMPLES = 3000  # Recipes, of which each node starts from the one nearest in color.
_EXTREME_HOLD = Hold(pull=1.0, price=4.0)  # For the least and the most black.
_EXTREME_STEPS = 6
_SMOOTHING = 0.8  # In nodes.
_ROUNDS = 8
# What a full channel costs, in units of color:
_NEIGHBOR_PULL = 20.0  # Away from the neighbors' recipes.
_GENERATED_PULL = 10.0  # Away from the black generation's.
_PRICE = 2.0  # Of an ink to avoid.
_CLASH_PRICE = 20.0  # Of an ink beside one that it may not mix with.


@dataclass(frozen=True, eq=False)
class Guide:
    grid: ColorGrid
    table: Floats  # (channels, *nodes). Values beyond a bound press an ink against it.
    preferences: Preferences

    def anchors(self, colors: Floats) -> Floats:
        """(channels, n) for colors (k, n)."""
        return self.grid.interpolate(self.table, colors)


def _with_generated_black(solver: Solver, goal: Goal, preferences: Preferences) -> Floats:
    """From the goal's anchors to lean recipes, between those with the least black and the most."""

    extra_inks = goal.aversion * (1 - preferences.black - preferences.replaced)

    def leaning(aversion: Floats, start: Floats) -> Floats:
        lean = replace(goal, anchor=0 * start, aversion=aversion + extra_inks)
        return solver.solve_all(lean, start, _EXTREME_STEPS)

    # Where colored ink lightens solid black, only a start without it finds black alone.
    exchange = preferences.black - preferences.replaced
    grey = np.where(preferences.replaced, goal.anchor, 1).min(axis=0)
    most = leaning(-exchange, goal.anchor + grey * exchange)
    least = leaning(exchange, most) if preferences.black.any() else most
    share = preferences.generation.share(preferences.darkness(goal.target))
    return np.asarray(least + share * (most - least))


def build_guide(
    press: Press, space: InkSpace, inks: tuple[str, ...], generation: BlackGeneration
) -> Guide:
    """Blend the least and the most black as asked, then smooth the recipes as a whole."""
    press = press.rough
    samples = scattered_tonals(space, _SAMPLES).T
    if press.voxel:
        samples = press.voxel.fitted(samples)
    sampled_colors = press.values(samples)
    preferences = Preferences(inks, space.free, generation, sampled_colors[0].min())
    grid = ColorGrid.spanning(preferences.darkest, press.alpha_weight)
    colors = grid.colors

    nearest_recipes = samples[:, nearest(colors.T, sampled_colors.T)[1][:, 0]]
    start = blurred(nearest_recipes.reshape(-1, *grid.shape), _SMOOTHING).reshape(len(inks), -1)
    goal = Goal.within(space, colors, match_weights(colors), start, preferences.aversion(colors))
    solver = Solver(press, space, _EXTREME_HOLD, settled=4e-3)
    generated = _with_generated_black(solver, goal, preferences)
    pull = _NEIGHBOR_PULL + _GENERATED_PULL

    def anchor_for(aims: Floats) -> Floats:
        clash = _CLASH_PRICE * (space.apart @ aims.clip(0))
        return np.asarray((_NEIGHBOR_PULL * aims + _GENERATED_PULL * generated - clash) / pull)

    solver = solver.held(pull=pull, price=_PRICE)
    table = relax(solver, goal, generated, grid.shape, _SMOOTHING, _ROUNDS, anchor_for)
    return Guide(grid, table.reshape(-1, *grid.shape), preferences)
