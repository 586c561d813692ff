"""Where the nodes of an ICC profile's tables lie, and the curves that lead to them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import ndimage

from printer_char.arrays import Floats
from printer_char.icc import tags as icc_tags

TONAL_NODES = {3: 45, 4: 21, 5: 15, 6: 9, 7: 7, 8: 6}  # Along each channel, by their number.
_CURVE_ENTRIES = 4 * 257 + 1  # So that L* 100 is an entry.
_STEPS = np.linspace(0, 1, _CURVE_ENTRIES)
_BLUR = 0.67  # In nodes.
_OUTER_DENSITY = 0.15  # Of nodes beyond the colors that matter, against those among them.


@dataclass(frozen=True, eq=False)
class Grid:
    curves: Floats  # (axes, entries) from an encoded input to its place along the axis, on 0-1.
    nodes: Floats  # (axes, count) the inputs at the nodes.

    def points(self) -> Floats:
        """(count ** axes, axes), with the last axis changing fastest."""
        axes = np.meshgrid(*self.nodes.astype(np.float32), indexing="ij", copy=False)
        return np.stack(axes, axis=-1).reshape(-1, len(self.nodes))

    def _shaped(self, values: Floats) -> Floats:
        return values.reshape(*[self.nodes.shape[1]] * len(self.nodes), -1)

    def tag(self, values: Floats, output_curve: Floats) -> bytes:
        """For (points, outputs) values on 0-1."""
        grid = self._shaped(values)
        return icc_tags.lookup_table(self.curves, grid, np.tile(output_curve, (grid.shape[-1], 1)))

    def blurred(self, values: Floats) -> Floats:
        """(points, outputs), each mixed with those at the next nodes."""
        grid, axes = self._shaped(values), tuple(range(len(self.nodes)))
        mixed = ndimage.gaussian_filter(grid, _BLUR, mode="nearest", radius=1, axes=axes)
        return np.reshape(mixed, values.shape)

    def smoothed(self, values: Floats) -> Floats:
        """With kinks rounded off. Adding back the blurred remainder leaves curves in place."""
        blurred = self.blurred(values)
        return blurred + self.blurred(values - blurred)

    @classmethod
    def of_tonals(cls, lab_of: Callable[[Floats], Floats], backgrounds: Floats) -> Self:
        """Nodes at even steps of color along each channel, as it prints over those tonals."""
        channels, ramp = backgrounds.shape[1], np.linspace(0, 1, 65)
        curves = np.empty((channels, _CURVE_ENTRIES))
        for channel in range(channels):
            tonals = np.repeat(backgrounds[:, None], len(ramp), axis=1)
            tonals[..., channel] = ramp
            lab = lab_of(tonals.reshape(-1, channels)).reshape(len(backgrounds), -1, 3)
            steps = np.linalg.norm(np.diff(lab, axis=1), axis=2).mean(axis=0)
            distance = np.r_[0, (steps + 0.1 * steps.mean() + 1e-6).cumsum()]
            curves[channel] = np.interp(_STEPS, ramp, distance / distance[-1])
        places = np.linspace(0, 1, TONAL_NODES[channels])
        return cls(curves, np.array([np.interp(places, curve, _STEPS) for curve in curves]))

    @classmethod
    def of_lab(cls, colors: Floats, count: int, darkest: float = 0) -> Self:
        """Nodes that are closest among those colors. Gray runs along nodes, `darkest` to white."""
        low, high = colors.min(axis=0) - 1, colors.max(axis=0) + 1
        lightness = 100 - _spaced(100 - low[0], 100 - darkest, count - 1)[::-1]
        nodes = np.array([lightness, *(_two_sided(-low[i], high[i], count) for i in (1, 2))])
        inputs, places = icc_tags.decode_lab(_STEPS[:, None]).T, np.linspace(0, 1, count)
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
