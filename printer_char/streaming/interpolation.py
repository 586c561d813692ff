"""Looking pixels up in a table, by the simplex interpolation that color engines use.

A cell is crossed from its first corner one axis at a time, that of the largest fraction first. So a
pixel takes one node more than the table has axes, and greys use only nodes that are grey.
"""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from printer_char.arrays import Floats

_FRACTION_BITS = 16
_STRIDE_BITS = 32


class PixelTable:
    def __init__(self, table: Floats, highest_sample: int) -> None:
        """`table` is (*nodes, outputs), and a pixel's samples run from 0 to `highest_sample`."""
        *shape, outputs = table.shape
        self._rows = np.ascontiguousarray(table.reshape(-1, outputs), np.float32)
        self._corners = []
        self._keys = []  # The fraction above the axis's stride, so that sorting takes both along.
        for axis, count in enumerate(shape):
            stride = int(np.prod(shape[axis + 1 :]))
            places = np.linspace(0, count - 1, highest_sample + 1)
            cells = places.astype(np.int64).clip(max=count - 2)
            fractions = np.rint((places - cells) * (1 << _FRACTION_BITS)).astype(np.int64)
            self._corners.append(cells * stride)
            self._keys.append(fractions << _STRIDE_BITS | stride)

    def look_up(self, samples: Sequence[NDArray[Any]]) -> Floats:
        """(n, outputs) for an array (n,) of whole samples for each axis."""
        node = sum(corners.take(s) for corners, s in zip(self._corners, samples, strict=True))
        keys = [axis_keys.take(s) for axis_keys, s in zip(self._keys, samples, strict=True)]
        for one, other in itertools.combinations(range(len(keys)), 2):
            pair = keys[one], keys[other]
            keys[one] = np.maximum(*pair)
            keys[other] = np.minimum(*pair)

        before = self._rows.take(node, axis=0)
        values = np.array(before)
        for key in keys:
            node += key & ((1 << _STRIDE_BITS) - 1)
            after = self._rows.take(node, axis=0)
            fraction = (key >> _STRIDE_BITS).astype(np.float32) / (1 << _FRACTION_BITS)
            np.add(values, (after - before) * fraction[:, None], out=values)
            before = after
        return values
