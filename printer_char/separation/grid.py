"""A coarse grid over all the colors that a separation may be asked for."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import ndimage

from printer_char.arrays import Floats

_NODES = (19, 17, 17)  # Along L*, a and b.
_NODES_WITH_ALPHA = (12, 11, 11, 10)
_FINE_CHROMA = 40  # Nodes are closest within this distance of grey.
_MOST_CHROMA = 135  # Adobe RGB stays within it.
_BELOW_BLACK, _ABOVE_WHITE = 14, 5  # In L*.


def _warped(colors: Floats) -> Floats:
    return np.concatenate([colors[:1], np.arcsinh(colors[1:3] / _FINE_CHROMA), colors[3:]])


@dataclass(frozen=True, eq=False)
class ColorGrid:
    first: Floats  # (k, 1) the first node's warped color.
    spacing: Floats  # (k, 1)
    shape: tuple[int, ...]

    @classmethod
    def spanning(cls, darkest: float, alpha_weight: float) -> Self:
        shape = _NODES_WITH_ALPHA if alpha_weight else _NODES
        sides = [-_MOST_CHROMA, _MOST_CHROMA]
        ends = [[darkest - _BELOW_BLACK, 100 + _ABOVE_WHITE], sides, sides, [0, alpha_weight]]
        first, last = np.hsplit(_warped(np.array(ends[: len(shape)])), 2)
        return cls(first, (last - first) / (np.array(shape)[:, None] - 1), shape)

    @property
    def colors(self) -> Floats:
        """(k, nodes)"""
        colors = self.first + self.spacing * np.indices(self.shape).reshape(len(self.shape), -1)
        colors[1:3] = _FINE_CHROMA * np.sinh(colors[1:3])
        return np.asarray(colors)

    def interpolate(self, table: Floats, colors: Floats) -> Floats:
        """(rows, n) from a table (rows, *shape) of spline coefficients, for colors (k, n)."""
        colors = colors.copy()
        colors[1:3] *= _MOST_CHROMA / np.maximum(np.abs(colors[1:3]).max(axis=0), _MOST_CHROMA)
        places = (_warped(colors) - self.first) / self.spacing
        spline = {"order": 2, "mode": "nearest", "prefilter": False}
        return np.array([ndimage.map_coordinates(row, places, **spline) for row in table])
