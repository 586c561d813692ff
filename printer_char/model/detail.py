"""An RGB driver's fine structure, which a smooth network irons out: a grid of small shifts."""

import itertools

import numpy as np

from printer_char.arrays import Floats, Namespace, Tensor


def grid_nodes(size: int) -> Floats:
    """(size³, 3) tonals on 0-1, in the order of a grid's columns."""
    return np.indices((size,) * 3).reshape(3, -1).T / (size - 1)


def band_shifts(xp: Namespace, grid: Floats, weights: Floats, tonals: Tensor) -> Tensor:
    """(bands, n) the least change of the bands that shifts XYZ as `grid` does at tonals (3, n).

    The grid is (3, size³), and runs linearly between its nodes. `weights` lead from bands to XYZ.
    """
    size = round(grid.shape[1] ** (1 / 3))
    places = tonals * (size - 1)
    cells = xp.clip(xp.floor(places), 0, size - 2)
    parts = (1 + cells - places, places - cells)
    first = xp.array((cells[0] * size + cells[1]) * size + cells[2], dtype="int32")
    shifts = 0
    for red, green, blue in itertools.product((0, 1), repeat=3):
        corner = xp.take(grid, first + ((red * size + green) * size + blue), axis=1)
        shifts = shifts + corner * (parts[red][0] * parts[green][1] * parts[blue][2])
    return xp.matmul(np.linalg.solve(weights.T @ weights, weights.T).T.astype(grid.dtype), shifts)
