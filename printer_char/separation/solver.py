"""Inverting the model by damped Gauss-Newton steps. The last axis of every array runs over colors.

For each color this minimizes

    |weights (values - target)| + pull |tonals - anchor|² / 2 + price aversion · tonals.

The first term is a distance, not its square, so a printable color is met all but exactly, and the
others only choose among its recipes. No color's steps depend on another's, and no step chooses
between cases, so like colors get like answers.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from printer_char.arrays import Floats, Ints
from printer_char.model.ensemble import for_each_block
from printer_char.separation import quadratic
from printer_char.separation.press import Press
from printer_char.separation.space import InkSpace
from printer_char.threads import thread_count

_NUDGE = 4e-3  # For finite differences, well above single precision's noise.
_FIRST_DAMPING = 10.0
_OVERFILL_WEIGHT = 150  # A hundredth too much counts as 1.5 in L*.
_OVERFILL_WITH_ALPHA = 50  # Alpha then asks for the white, and a stiffer wall makes recipes leap.
_LEAD_GAIN = 4  # An ink that leads its rivals by a tenth may rise to four tenths.


def block_size(rows: int) -> int:
    """Large, since a block's slowest colors cost as much however few they are; but one a thread."""
    return int(np.clip(-(-rows // thread_count()), 512, 5120))


@dataclass(frozen=True, eq=False)
class Goal:
    target: Floats  # (k, n)
    weights: Floats | None  # (k, k, n), or None for equal weights.
    anchor: Floats  # (m, n). Beyond a bound, it presses the ink against that bound.
    aversion: Floats  # (m, n) about 1 for an ink to use the least of, and -1 for the most.
    low: Floats  # (m, n) the least of each ink.
    high: Floats  # (m, n) the most.

    @classmethod
    def within(
        cls, space: InkSpace, target: Floats, weights: Floats, anchor: Floats, aversion: Floats
    ) -> Self:
        low = np.broadcast_to(space.low[:, None], anchor.shape)
        high = np.broadcast_to(space.high[:, None], anchor.shape)
        return cls(target, weights, anchor, aversion, low, high)

    def take(self, rows: Ints) -> Self:
        arrays = {name: array for name, array in vars(self).items() if array is not None}
        return replace(self, **{name: array.take(rows, axis=-1) for name, array in arrays.items()})

    def keeping_apart(self, space: InkSpace, tonals: Floats) -> Self:
        """With bounds that keep, of two inks that may not mix, the one that `tonals` has more of.

        Both bounds fall to nothing as the two draw level, so a gradient passes without a jump.
        """
        rivals = (space.apart[..., None] * tonals.clip(0)).max(axis=1)
        room = np.where(space.apart.any(axis=1, keepdims=True), _LEAD_GAIN * (tonals - rivals), 1)
        return replace(self, high=room.clip(self.low, self.high))

    def weigh(self, values: Floats) -> Floats:
        """For values (..., k, n)."""
        if self.weights is None:
            return values
        weighed: Floats = np.einsum("jkn,...kn->...jn", self.weights, values)
        return weighed

    def distances(self, values: Floats) -> Floats:
        """(n,) from values (k, n) to the target."""
        return np.asarray(np.linalg.norm(self.weigh(values - self.target), axis=0))


@dataclass(frozen=True, eq=False)
class Hold:
    """How firmly a recipe is held to its anchor."""

    pull: float
    growth: float = 0  # The pull grows by this times the squared distance, as far out of gamut.
    price: float = 0  # Of a full channel, at an aversion of 1.
    softness: float = 0.02  # Below this distance the cost is rounded off.
    # More pull on a color whose L* is 50 or more. It fades in the shadows, where ink does so little
    # that a firm pull would cost accuracy.
    in_lights: float = 0

    def pulls(self, goal: Goal, distances: Floats) -> Floats:
        """(n,) for colors that are missed by those distances."""
        light = (goal.target[0] / 50).clip(0, 1) ** 4
        return np.asarray(self.pull + self.in_lights * light + self.growth * distances**2)


@dataclass(frozen=True, eq=False)
class Solver:
    press: Press
    space: InkSpace
    hold: Hold
    settled: float = 1e-3  # A step this short is a color's last.
    true_slopes: bool = False  # From the whole ensemble, though one member's mostly will do.

    @property
    def rough(self) -> Self:
        return replace(self, press=self.press.rough)

    def held(self, **changes: Any) -> Self:
        """With those fields of its `Hold` changed."""
        return replace(self, hold=replace(self.hold, **changes))

    def _linearize(self, tonals: Floats) -> tuple[Floats, Floats]:
        """The values (k, n), and their slopes (m, k, n)."""
        free = np.flatnonzero(self.space.free)
        probed = self.press if self.true_slopes else self.press.rough
        base = tonals * (1 - _NUDGE * self.space.free[:, None])  # No probe passes a full channel.
        probes = np.repeat(base[:, None], len(free) + 1, axis=1)
        probes[free, range(1, len(free) + 1)] += _NUDGE
        values = probed.values(probes.reshape(len(tonals), -1))
        values = values.reshape(-1, *probes.shape[1:]).swapaxes(0, 1)
        slopes = np.zeros((len(tonals), *values.shape[1:]))
        slopes[free] = (values[1:] - values[0]) / _NUDGE
        if probed is self.press:  # The probes were its own, so they also give its values.
            return values[0] + np.einsum("ikn,in->kn", slopes, tonals - base), slopes
        return self.press.values(tonals), slopes

    def _errors(self, goal: Goal, tonals: Floats) -> tuple[Floats, Floats]:
        """The weighted errors (k, n), and their slopes (m, k, n)."""
        values, slopes = self._linearize(tonals)
        error = goal.weigh(values - goal.target)
        slopes = goal.weigh(slopes)
        if self.press.voxel is None:
            return error, slopes
        # In an overfull voxel no slope leads back to more white, so overfilling counts as an error.
        overfill, its_slopes = self.press.voxel.overfill(tonals)
        weight = _OVERFILL_WITH_ALPHA if self.press.alpha_weight else _OVERFILL_WEIGHT
        return (
            np.vstack([error, weight * overfill]),
            np.concatenate([slopes, weight * its_slopes[:, None]], axis=1),
        )

    def solve(self, goal: Goal, start: Floats, rounds: int) -> Floats:
        """The tonals (m, n) after at most that many steps, on the calling thread."""
        space = self.space
        tonals = space.confine(start, goal.low, goal.high)
        result = tonals.copy()
        diagonal = range(len(tonals))
        rows: Ints = np.arange(tonals.shape[1])
        damping: Floats = np.full(len(rows), _FIRST_DAMPING)
        last = np.zeros_like(tonals)
        before: Floats = np.zeros(1)
        for _ in range(rounds):
            error, slopes = self._errors(goal, tonals)
            distance = np.sqrt((error**2).sum(axis=0) + self.hold.softness**2)
            # Gauss-Newton leaves out the model's curvature, which counts far from the gamut.
            length = (last**2).sum(axis=0) + 1e-12
            bend = (((slopes - before) * error).sum(axis=1) * last).sum(axis=0) / distance / length
            damping = np.maximum(bend, damping)

            pull = self.hold.pulls(goal, distance)
            hessian = np.einsum("ikn,jkn->ijn", slopes, slopes)
            hessian[diagonal, diagonal] += distance * (pull + damping)
            preference = pull * (tonals - goal.anchor) + self.hold.price * goal.aversion
            gradient = (slopes * error).sum(axis=1) + distance * preference
            result[:, rows] = moved = quadratic.minimize(
                hessian, gradient, tonals, goal.low, goal.high, space.total, space.exact
            )
            step = moved - tonals
            going = np.flatnonzero(np.abs(step).max(axis=0) > self.settled)
            if not len(going):
                break
            undone = (-(step * last).sum(axis=0) / length).clip(0)  # The share of the last step.
            damping = damping / 3 + np.minimum(undone, 1) * (3 * damping + _FIRST_DAMPING)
            step /= np.maximum(2 * undone, 1)  # Bisect what was overshot.
            rows = rows[going]
            goal = goal.take(going)
            tonals, last, before, damping = (
                array.take(going, axis=-1) for array in (tonals + step, step, slopes, damping)
            )
        return result

    def solve_all(self, goal: Goal, start: Floats, rounds: int) -> Floats:
        """`solve`, in blocks and on several threads."""
        result = np.empty(start.shape)
        rows = np.arange(start.shape[1])

        def fill(part: slice) -> None:
            result[:, part] = self.solve(goal.take(rows[part]), start[:, part], rounds)

        for_each_block(len(rows), fill, block_size(len(rows)))
        return result
