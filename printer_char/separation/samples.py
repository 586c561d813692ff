"""Tonals (n, channels) that show what an ink space can print."""

import itertools

import numpy as np

from printer_char.arrays import Floats
from printer_char.separation.space import InkSpace


def _face_corners(low: Floats, high: Floats, total: float) -> tuple[Floats, Floats]:
    """Each two-dimensional face of a box: its lowest corner, and (faces, 2, channels) its edges."""
    spans = np.diag(high - low)[high > low]
    spans = np.r_[spans, np.zeros((max(0, 2 - len(spans)), len(low)))]
    switches = np.array(list(itertools.product([0, 1], repeat=len(spans) - 2)))
    corners = []
    edges = []
    for pair in itertools.combinations(range(len(spans)), 2):
        found = low + switches @ np.delete(spans, pair, axis=0)
        corners.append(found[found.sum(axis=1) < total + 1])
        edges.append(np.broadcast_to(spans[list(pair)], (len(corners[-1]), 2, len(low))))
    return np.concatenate(corners), np.concatenate(edges)


def _box_surface(space: InkSpace, high: Floats, count: int) -> Floats:
    low = space.low
    total = space.total
    corners, edges = _face_corners(low, high, total)
    steps = np.linspace(0, 1, int(np.clip(np.sqrt(count / len(corners)), 2, 48)))
    square = np.array(list(itertools.product(steps, steps)))
    tonals = (corners[:, None] + square @ edges).reshape(-1, len(low))
    excess = tonals.sum(axis=1) - total + 1e-9 * space.exact
    # Above the total, any one full ink may give way.
    rows, inks = np.nonzero(
        (excess > 0)[:, None] & (tonals >= high) & (excess[:, None] <= high - low)
    )
    limited = tonals[rows]
    limited[np.arange(len(rows)), inks] -= excess[rows]
    # Or all give way together, which matters where the total is under two full inks.
    scaled = space.confine(tonals[excess > 0].T).T
    under = tonals[(excess <= 0) & (not space.exact)]
    return np.concatenate([under, limited, scaled[:: 1 if total < 2 else 8]])


def surface_tonals(space: InkSpace, count: int) -> Floats:
    """Roughly `count` tonals on the faces where two inks vary, which bound the gamut."""
    highs = np.where(space.ink_sets, space.high, space.low)
    return np.concatenate([_box_surface(space, high, count // len(highs)) for high in highs])


def scattered_tonals(space: InkSpace, count: int) -> Floats:
    """The same `count` random tonals every time, with many channels empty or full."""
    random = np.random.default_rng(0)
    shares = random.uniform(0, 1.25, (count, len(space.low))).clip(0, 1)
    shares *= random.random(shares.shape) < random.uniform(0.2, 0.9, (count, 1))
    added = shares * random.choice(space.ink_sets, count) * (space.high - space.low)
    return space.confine((space.low + added).T).T
