"""A Gaussian process over one page, for several effects that are seen only as their sum.

Each effect is a sum of cosine waves. Waves of one kind share a prior variance, which MacKay's rule
takes from the data, so a kind that the page does not show shrinks to nothing.
"""

from typing import NamedTuple

import numpy as np

from printer_char.arrays import Floats, Ints

_SHORTEST_WAVE = 8  # In patches: half its length, for a wave that runs both ways.
_MOST_WAVES = 6  # Along one side, of those.
_MOST_STREAKS = 48
_ROUNDS = 8
_BLOCK_ROWS = 2048


class PageFit(NamedTuple):
    amounts: Floats  # (n, effects) at each patch.
    left: Floats  # (n, 3) the error that remains, when the fit has not seen that patch.


def _waves(places: Ints) -> tuple[Floats, Ints]:
    """Their heights (n, waves) at places (n, 2), and each one's kind.

    Ink keys leave streaks, and rollers leave bars. The rest varies broadly, or in smaller blotches.
    """
    sides = np.ptp(places, axis=0) + 1
    orders = np.indices(tuple(sides.clip(max=_MOST_STREAKS))).reshape(2, -1).T
    most = np.ceil(sides / _SHORTEST_WAVE).clip(2, _MOST_WAVES)
    orders = orders[(orders <= most).all(axis=1) | (orders == 0).any(axis=1)]
    phases = np.pi * (places - places.min(axis=0) + 0.5) / sides
    across, along = (
        np.cos(phase[:, None] * np.arange(_MOST_STREAKS), dtype="f") for phase in phases.T
    )
    heights = across[:, orders[:, 0]] * along[:, orders[:, 1]]
    octaves = np.log2(orders.max(axis=1).clip(1)).astype(int) // 2
    ways = (orders > 0) @ [1, 2]
    return heights, np.unique(4 * octaves + ways, return_inverse=True)[1]


def waviness(places: Ints, values: Floats) -> float:
    """The evidence that values (n, effects) hold waves, as twice a log likelihood ratio.

    It takes no fit, and is highest where few kinds of wave explain much.
    """
    heights, kinds = _waves(places)
    powers = (heights.T @ values) ** 2 / (heights.T**2 @ values**2 + 1e-12)  # 1 by chance.
    counts = np.bincount(kinds)[:, None]
    means = (np.eye(len(counts))[:, kinds] @ powers / counts).clip(1)
    return float((counts * (means - 1 - np.log(means))).sum())


def fit_page(places: Ints, slopes: Floats, errors: Floats) -> PageFit:
    """For errors (n, 3) at places (n, 2), given each one's slopes (n, 3, effects).

    Both are 0 for a patch that is not to be used.
    """
    heights, kinds = _waves(places)
    effects = slopes.shape[2]
    kinds = (np.arange(effects)[:, None] * (kinds.max() + 1) + kinds).ravel()
    blocks = [slice(start, start + _BLOCK_ROWS) for start in range(0, len(places), _BLOCK_ROWS)]

    def design(rows: slice) -> Floats:
        """(rows, 3, effects × waves)"""
        products = slopes[rows, :, :, None] * heights[rows, None, None]
        return np.asarray(products.reshape(len(products), 3, -1), np.float32)

    gram = np.zeros((len(kinds), len(kinds)))
    pull = np.zeros(len(kinds))
    for rows in blocks:
        matrix = design(rows).reshape(-1, len(kinds))
        gram += matrix.T @ matrix
        pull += errors[rows].ravel() @ matrix

    readings = 3 * errors.any(axis=1).sum()
    total = np.vdot(errors, errors)
    ridges = np.diag(gram) / 3 + 1e-9  # The noise's variance over each weight's prior one.
    for _ in range(_ROUNDS):
        inverse = np.linalg.inv(gram + np.diag(ridges))
        weights = inverse @ pull
        determined = np.bincount(kinds, 1 - ridges * np.diag(inverse)).clip(1e-6)
        misfit = total - weights @ (2 * pull - gram @ weights)
        noise = misfit / max(readings - determined.sum(), 1)
        ridges = (noise * determined / (np.bincount(kinds, weights**2) + 1e-18))[kinds] + 1e-9

    left = np.empty_like(errors)
    for rows in blocks:
        matrix = design(rows)
        spread = (matrix.reshape(-1, len(kinds)) @ inverse.astype(np.float32)).reshape(matrix.shape)
        residuals = errors[rows] - matrix @ weights
        left[rows] = np.linalg.solve(np.eye(3) - spread @ matrix.mT, residuals[..., None])[..., 0]
    return PageFit(heights @ weights.reshape(effects, -1).T, left)
