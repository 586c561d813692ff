"""From colors (k, n) to tonals (channels, n) on 0-1: the guide's recipe, then the model's."""

from dataclasses import dataclass, replace

import numpy as np

from printer_char.arrays import Bools, Floats
from printer_char.model.model import Model
from printer_char.neighbors import nearest
from printer_char.separation.guide import build_guide
from printer_char.separation.matching import chroma_of, match_weights
from printer_char.separation.preferences import BlackGeneration, smoothstep
from printer_char.separation.press import Press
from printer_char.separation.relaxation import blurred, relax, run_on
from printer_char.separation.samples import surface_tonals
from printer_char.separation.solver import Goal, Hold, Solver
from printer_char.separation.space import InkSpace
from printer_char.separation.traces import as_pure_tints, without_idle_traces
from printer_char.threads import computed_once

_ROUGH_STEPS = 1  # With one member, before the ensemble takes over.
_STEPS = 16  # At most; three is usual.
_SPECTRUM_HOLD = Hold(pull=0.02)  # A spectrum leaves the guide next to nothing to decide.
# How firmly a recipe is held to the guide's. As a 3D printer's white runs out its response has a
# corner, where chasing the last tenth of a unit would make recipes leap.
_INK_HOLD = Hold(pull=0.5, growth=0.6, price=1.0, softness=0.06, in_lights=1)
_MATERIAL_HOLD = Hold(pull=1.1, growth=1.5, price=1.0, softness=0.2, in_lights=28)
_MISSED = 0.13  # The pull toward the guide alone costs less than this.
_MET = 0.08
_WIDEST_FOLD = 5  # One that is missed by more is out of gamut.
_FAR_RECIPE = 0.2  # Of a channel.
_OTHER_STARTS = 10
_SURFACE_SAMPLES = 8000  # For four inks, and twice as many for each further one up to seven.
_GREY_WEIGHT = 3  # A table's greys count this much more than other nodes.
_GREY_CHROMA = 5
_OFFSET_FADE = 5  # From this far out of gamut, one member's error no longer matters.
_JUST_OUTSIDE, _WELL_OUTSIDE = 0.25, 2
_TABLE_PRICE = 3.0  # A table is pulled harder, so the most black must be too.
_TABLE_SETTLED = 4e-3  # Well under the error of interpolating.
_TABLE_STEPS = 2


@dataclass(frozen=True)
class Smoothing:
    """How much accuracy a table gives up to be smooth."""

    width: float  # In nodes.
    pull: float  # What a full channel's departure from the smoothed table costs, in units of color.
    rounds: int
    loyalty: float = 0  # The share of that pull that is toward the guide's recipes instead.
    width_outside: float = 0  # Of a blur that rounds off the bend where colors leave the gamut.


class Inversion:
    def __init__(
        self, model: Model, press: Press, space: InkSpace, generation: BlackGeneration
    ) -> None:
        self.press = press
        self.space = space
        self.guide = build_guide(press, space, model.profile.channels, generation)
        hold = _MATERIAL_HOLD if model.profile.kind == "3d" else _INK_HOLD
        self._is_of_inks = model.profile.kind == "inks" and not model.mixture
        # A matrix product rounds a row by its place in the block, which single precision shows.
        self.solver = Solver(press.in_double_precision(), space, hold)
        self.table_solver = replace(self.solver, press=press.rough, settled=_TABLE_SETTLED)

    def goal(self, colors: Floats) -> Goal:
        anchors = self.guide.anchors(colors)
        # The guide holds all other preferences, but smooths away the sharp ridge of pure black.
        aversion = self.guide.preferences.toward_most_black(colors)
        return Goal.within(self.space, colors, match_weights(colors), anchors, aversion)

    def spectral(self, colors: Floats, bands: Floats) -> tuple[Solver, Goal]:
        """For matching bands (n, bands), whose colors those are."""
        press = replace(self.solver.press, spectral=True)
        target = np.r_[press.values_of(bands, None), colors[3:]]
        solver = Solver(press, self.space, _SPECTRUM_HOLD, true_slopes=True)
        return solver, replace(self.goal(colors), target=target, weights=None)

    def solve(self, solver: Solver, goal: Goal, *, across_folds: bool = False) -> Floats:
        """On the calling thread. A recipe for a table must not lie `across_folds`."""
        rough_steps = _STEPS if solver.press.spectral else _ROUGH_STEPS
        tonals = solver.solve(goal, solver.rough.solve(goal, goal.anchor, rough_steps), _STEPS)
        if self.space.apart.any():
            tonals = solver.solve(goal.keeping_apart(self.space, tonals), tonals, _STEPS)
        if across_folds and self._is_of_inks and not solver.press.spectral:
            tonals = self._across_folds(goal, tonals)
        tonals = as_pure_tints(solver, goal, without_idle_traces(solver, goal, tonals))
        return self.space.without_dust(tonals)

    @computed_once
    def _surface(self) -> tuple[Floats, Floats]:
        """Tonals (channels, n) on the faces of the ink space, and their colors (k, n)."""
        further_inks = np.clip(len(self.space.low) - 4, 0, 3)
        tonals = surface_tonals(self.space, _SURFACE_SAMPLES * 2**further_inks).T
        return tonals, self.press.rough.values(tonals)

    def _across_folds(self, goal: Goal, tonals: Floats) -> Floats:
        """The tonals, but with a far recipe for any printable color that they miss.

        Where more ink lightens the shadows, no small step leads from the guide to the darkest
        colors. Only there does a gradient jump, rather than print wrong.
        """
        misses = goal.distances(self.solver.press.values(tonals))
        rows = np.flatnonzero((misses > _MISSED) & (misses < _WIDEST_FOLD))
        if not len(rows):
            return tonals
        recipes, colors = self._surface
        starts = recipes[:, nearest(goal.target[:, rows].T, colors.T, _OTHER_STARTS)[1]]
        result = tonals.copy()
        is_open = np.ones(len(rows), bool)
        for start in np.moveaxis(starts, -1, 0):
            tried = is_open & (np.abs(start - tonals[:, rows]).max(axis=0) > _FAR_RECIPE)
            found, is_met = self._from(goal.take(rows[tried]), start[:, tried])
            result[:, rows[tried][is_met]] = found[:, is_met]
            is_open[np.flatnonzero(tried)[is_met]] = False
        return result

    def _from(self, goal: Goal, start: Floats) -> tuple[Floats, Bools]:
        """The tonals that are reached from there without the guide, and whether each is a match."""
        if not start.size:
            return start, np.zeros(0, bool)
        goal = replace(goal, anchor=start).keeping_apart(self.space, start)
        found = self.solver.solve(goal, start, _STEPS)
        return found, goal.distances(self.solver.press.values(found)) < _MET

    def _members_offset(self, goal: Goal) -> Floats:
        """(k, n) by how much one member must aim off for the ensemble to hit. It does the work."""
        if self.press.rough is self.press:
            return np.zeros_like(goal.target)
        start = self.space.confine(goal.anchor, goal.low, goal.high)
        offset = self.press.rough.values_at_once(start)
        share = 1 - smoothstep(goal.distances(offset) / _OFFSET_FADE - 1)
        near = share > 0
        offset[:, near] -= self.press.values_at_once(start[:, near])
        return offset * share

    def tabulate(self, goal: Goal, shape: tuple[int, ...], smoothing: Smoothing) -> Floats:
        """For a goal whose colors are the nodes of a grid. The tonals run on past their bounds."""
        offset = self._members_offset(goal)
        greyness = np.exp(-((chroma_of(goal.target) / _GREY_CHROMA) ** 2))
        assert goal.weights is not None
        weights = goal.weights * (1 + _GREY_WEIGHT * greyness)
        if self._is_of_inks:  # Their black should be deep rather than quite neutral.
            weights[0] *= 1 + greyness
        goal = replace(goal, target=goal.target + offset, weights=weights)
        solver = self.table_solver.held(pull=smoothing.pull, price=_TABLE_PRICE)

        guided = goal.anchor

        def anchor_for(aims: Floats) -> Floats:
            return aims + smoothing.loyalty * (guided - aims)

        smooth = relax(solver, goal, guided, shape, smoothing.width, smoothing.rounds, anchor_for)
        goal = replace(goal, anchor=smooth).keeping_apart(self.space, smooth)
        solved = solver.solve_all(goal, smooth, _TABLE_STEPS)
        table = run_on(self.space, solved, smooth)
        if not smoothing.width_outside:
            return table
        misses = goal.distances(solver.press.values_at_once(solved))
        outside = smoothstep((misses - _JUST_OUTSIDE) / _WELL_OUTSIDE)
        outside *= smoothstep(chroma_of(goal.target) / _GREY_CHROMA - 1)  # It would lighten black.
        eased = blurred(table.reshape(-1, *shape), smoothing.width_outside).reshape(table.shape)
        return np.asarray(table + outside * (eased - table))
