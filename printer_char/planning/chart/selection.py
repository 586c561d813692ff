"""Which tonals teach a model most: greedy variance reduction in a Gaussian process.

A process's variance depends on where it was observed and not on what was read, so no reading is
needed. Its kernel stands in for a printer: smooth ink by ink, and multiplying across inks.
"""

import numpy as np
from scipy.linalg import blas, cholesky, solve_triangular
from threadpoolctl import threadpool_limits

from printer_char.arrays import Floats, Ints
from printer_char.neighbors import nearest_distances

_REACH = 0.6  # The kernel's length, in full channels.
_NOISE = 0.0003  # A reading's variance, as a share of the process's.

# These bound time and memory. A chart's first patches are the ones whose places matter.
POOL = 3000
_JUDGES = 1200
_MOST_GREEDY = 800
_MOST_KNOWN = 2000


def _matern(distances: Floats) -> Floats:
    """Of smoothness 5/2."""
    scaled = distances.astype(np.float32) * np.float32(np.sqrt(5) / _REACH)
    return np.asarray((1 + scaled + scaled * scaled / 3) * np.exp(-scaled))


def _kernel(ones: Floats, others: Floats) -> Floats:
    product = np.ones((len(ones), len(others)), np.float32)
    for one, other in zip(ones.T, others.T, strict=True):
        levels, rows = np.unique(one, return_inverse=True)
        product *= ((1 + _matern(np.abs(levels[:, None] - other))) / 2)[rows]
    return product


class _Process:
    """The posterior at some places, of which the first few judge what an observation is worth."""

    def __init__(self, places: Floats, known: Floats, observations: int) -> None:
        self._places = places
        self._rank = len(known)
        # The posterior covariance is the kernel less this matrix's transpose times itself.
        self._factor = np.zeros((len(known) + observations, len(places)), np.float32)
        root = cholesky(_kernel(known, known) + _NOISE * np.eye(len(known)), lower=True)
        seen = self._factor[: len(known)]
        seen[:] = solve_triangular(root.astype(np.float32), _kernel(known, places), lower=True)
        self._variance = 1 + _NOISE - (seen * seen).sum(axis=0)
        self._covariance = _kernel(places[:_JUDGES], places) - seen[:, :_JUDGES].T @ seen

    def worth(self, importance: Floats) -> Floats:
        """The drop in the judges' standard deviations, to first order, from observing each place.

        A drop in variance would spend the chart on a few lonely corners; mean dE00 is unsquared.
        """
        variance = self._variance.clip(_NOISE)
        weights = (importance[:_JUDGES] / np.sqrt(variance[:_JUDGES])).astype(np.float32)
        return np.asarray(weights @ np.square(self._covariance) / variance)

    def observe(self, index: int) -> None:
        seen = self._factor[: self._rank]
        row = _kernel(self._places[[index]], self._places)[0] - seen[:, index] @ seen
        row /= np.sqrt(max(self._variance[index], _NOISE))
        self._factor[self._rank] = row
        self._rank += 1
        self._variance -= row * row
        self._covariance = blas.sger(
            -1, row, row[:_JUDGES], a=self._covariance.T, overwrite_a=True
        ).T


def _greedy(pool: Floats, count: int, known: Floats, importance: Floats) -> list[int]:
    process = _Process(pool, known[:: 1 + len(known) // _MOST_KNOWN], count)
    picks: list[int] = []
    for _ in range(count):
        worth = process.worth(importance)
        worth[picks] = -1
        picks.append(int(worth.argmax()))
        process.observe(picks[-1])
    return picks


def _farthest(pool: Floats, count: int, known: Floats) -> list[int]:
    """Each pick is the place farthest from everything before it."""
    gaps = nearest_distances(pool, known) ** 2
    picks: list[int] = []
    columns = np.ascontiguousarray(pool.T, np.float32)
    for _ in range(count):
        picks.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, np.square(columns - columns[:, picks[-1], None]).sum(axis=0))
        gaps[picks[-1]] = -1
    return picks


def pick(pool: Floats, count: int, known: Floats, importance: Floats | None = None) -> Ints:
    """The rows of `pool` to print besides those `known`. Both are tonals on 0-1.

    The pool's rows differ and are in random order. They also say where the model will be used, and
    `importance` how much each of them matters.
    """
    importance = np.ones(len(pool)) if importance is None else importance
    # NumPy and SciPy each bring a BLAS, whose idle threads would spin against the other's.
    with threadpool_limits(1, "blas"):
        picks = _greedy(pool[:POOL], min(count, _MOST_GREEDY), known, importance)
    if count == len(picks):
        return np.array(picks, int)
    rest = np.delete(np.arange(len(pool)), picks)[: 3 * count]
    later = _farthest(pool[rest], count - len(picks), np.r_[known, pool[picks]])
    return np.concatenate([picks, rest[later]])
