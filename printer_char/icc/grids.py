"""Where the nodes of an ICC profile's tables lie, and the curves that lead to them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from printer_char.arrays import Floats
from printer_char.icc import tags

_MARGIN = 1 / 8  # By which a table's values may run past 0 and 1.
_PAST_BOUNDS = np.linspace(-_MARGIN, 1 + _MARGIN, 1281)  # With entries at 0 and at 1.
_ROUNDING = 2e-5
_OUTER_DENSITY = 0.45  # Of nodes beyond the colors that matter, against those among them.


@dataclass(frozen=True, eq=False)
class Grid:
    curves: Floats  # (axes, entries) from an encoded input to its place along the axis, on 0-1.
    nodes: Floats  # (axes, count) the inputs at the nodes.

    def points(self) -> Floats:
        """(count ** axes, axes), with the last axis changing fastest."""
        axes = np.meshgrid(*self.nodes.astype(np.float32), indexing="ij", copy=False)
        return np.stack(axes, axis=-1).reshape(-1, len(self.nodes))

    @property
    def shape(self) -> tuple[int, ...]:
        axes, count = self.nodes.shape
        return (int(count),) * int(axes)

    def places(self, points: Floats) -> Floats:
        """(axes, n) where points (n, axes) lie, counted in nodes."""
        counted = np.arange(self.nodes.shape[1])
        return np.array(
            [np.interp(*axis, counted) for axis in zip(points.T, self.nodes, strict=True)]
        )

    def tag(self, values: Floats, output_curves: Floats) -> bytes:
        """For values (points, outputs) and curves (outputs, entries), all on 0-1."""
        return tags.lookup_table(self.curves, values.reshape(*self.shape, -1), output_curves)

    def clipping_tag(self, values: Floats, low: Floats, high: Floats) -> bytes:
        """For values (points, outputs) that run past their bounds (outputs,), which curves keep."""
        curves = _PAST_BOUNDS.clip(low[:, None], high[:, None])
        # A value on a bound is put just past it, or rounding would leave a trace of ink.
        values = values + _ROUNDING * (1.0 * (values >= high) - (values <= low))
        return self.tag((values + _MARGIN) / (1 + 2 * _MARGIN), curves)

    @classmethod
    def even(cls, axes: int, count: int) -> Self:
        return cls(np.tile([0.0, 1.0], (axes, 1)), np.tile(np.linspace(0, 1, count), (axes, 1)))

    @classmethod
    def of_tonals(cls, lab_of: Callable[[Floats], Floats], backgrounds: Floats, count: int) -> Self:
        """Nodes at even steps of color along each channel, as it prints over those tonals."""
        channels = backgrounds.shape[1]
        ramp = np.linspace(0, 1, 65)
        curves = np.empty((channels, len(tags.CURVE_STEPS)))
        for channel in range(channels):
            tonals = np.repeat(backgrounds[:, None], len(ramp), axis=1)
            tonals[..., channel] = ramp
            lab = lab_of(tonals.reshape(-1, channels)).reshape(len(backgrounds), -1, 3)
            steps = np.linalg.norm(np.diff(lab, axis=1), axis=2).mean(axis=0)
            distance = np.r_[0, (steps + 0.1 * steps.mean() + 1e-6).cumsum()]
            curves[channel] = np.interp(tags.CURVE_STEPS, ramp, distance / distance[-1])
        places = np.linspace(0, 1, count)
        return cls(
            curves, np.array([np.interp(places, curve, tags.CURVE_STEPS) for curve in curves])
        )

    @classmethod
    def of_lab(cls, colors: Floats, count: int, darkest: float = 0) -> Self:
        """Nodes that are closest among those colors. Grey runs along nodes, `darkest` to white."""
        low, high = colors.min(axis=0) - 1, colors.max(axis=0) + 1
        lightness = 100 - _spaced(100 - low[0], 100 - darkest, count - 1)[::-1]
        nodes = np.array([lightness, *(_two_sided(-low[i], high[i], count) for i in (1, 2))])
        inputs = tags.decode_lab(tags.CURVE_STEPS[:, None]).T
        places = np.linspace(0, 1, count)
        curves = [np.interp(*axis, places) for axis in zip(inputs, nodes, strict=True)]
        return cls(np.array(curves), nodes)


def _lengths(inner: float, end: float) -> tuple[Floats, Floats]:
    knots = np.array([0, np.clip(inner, 10, end), end])
    return knots, np.r_[0, (np.diff(knots) * [1, _OUTER_DENSITY]).cumsum()]


def _spaced(inner: float, end: float, cells: int) -> Floats:
    """Nodes from 0 to `end`, which are sparse beyond `inner`."""
    knots, lengths = _lengths(inner, end)
    return np.interp(np.linspace(0, lengths[-1], cells + 1), lengths, knots)


def _two_sided(below: float, above: float, count: int) -> Floats:
    lower, upper = (_lengths(inner, 128)[1][-1] for inner in (below, above))
    cells = round((count - 1) * lower / (lower + upper))
    halves = -_spaced(below, 128, cells)[:0:-1], _spaced(above, 128, count - 1 - cells)
    return np.concatenate(halves)
