"""The one nearest-neighbor search, for points (n, dimensions) among known ones.

|k - p|² is |k|² - 2 k·p + |p|², so one matrix product ranks a block of points. A k-d tree is no
faster in many channels, and takes longer to import than most searches take.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from printer_char.arrays import Floats, Ints

_BLOCK_CELLS = 1 << 17  # Fits the cache.


def _factors(points: Floats, known: Floats, dtype: Any) -> Iterator[tuple[slice, Floats, Floats]]:
    """Each block of points, and two matrices whose product is |k|² - 2 k·p, (known, block)."""
    terms = np.c_[-2 * known, (known**2).sum(axis=1)].astype(dtype)
    columns = np.r_[points.T, np.ones((1, len(points)))].astype(dtype)
    size = max(16, _BLOCK_CELLS // len(known))
    for start in range(0, len(points), size):
        block = slice(start, start + size)
        yield block, terms, columns[:, block]


def nearest(points: Floats, known: Floats, count: int = 1) -> tuple[Floats, Ints]:
    """The Euclidean distances and the rows of the nearest known points, (n, count), in order."""
    rows = np.empty((len(points), count), int)
    for block, terms, columns in _factors(points, known, float):
        ranks = columns.T @ terms.T
        if count == 1:
            rows[block] = ranks.argmin(axis=1, keepdims=True)
        else:
            rows[block] = ranks.argpartition(count - 1, axis=1)[:, :count]
    distances = np.linalg.norm(known[rows] - points[:, None], axis=2)
    order = distances.argsort(axis=1, kind="stable")
    return np.take_along_axis(distances, order, 1), np.take_along_axis(rows, order, 1)


def nearest_distances(points: Floats, known: Floats) -> Floats:
    """(n,) the distances alone, several times as fast, and good to 0.001 of the points' range."""
    squares = np.einsum("ij,ij->i", points, points).astype(np.float32)
    for block, terms, columns in _factors(points, known, np.float32):
        squares[block] += (terms @ columns).min(axis=0)
    distances: Floats = np.sqrt(squares.clip(0))
    return distances
