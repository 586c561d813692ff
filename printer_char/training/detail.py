"""An RGB driver's fine structure, from a Gaussian process on each member's residuals."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from printer_char.arrays import Floats, Ints
from printer_char.colorimetry.cielab import lab_to_xyz
from printer_char.colorimetry.difference import delta_e00
from printer_char.model.detail import grid_nodes
from printer_char.model.ensemble import DETAIL, Ensemble
from printer_char.training.targets import Targets

_GRID_SIZE = 25
_MOST_PATCHES = 2000  # The work grows with their cube.
_HUE_REACH = 0.7
_WORTHWHILE = 0.98  # Of the held-out error.


def _matern(tonals: Floats, others: Floats, reach: float) -> Floats:
    """Of order 3/2."""
    squares = (tonals**2).sum(axis=1)[:, None] + (others**2).sum(axis=1) - 2 * tonals @ others.T
    apart = np.sqrt(3 * squares.clip(0)) / reach
    return np.asarray((1 + apart) * np.exp(-apart))


class _Kernel(NamedTuple):
    reach: float  # In full channels.
    noise: float  # Its variance, over the fine structure's.
    # A driver works from the least and the most of R, G and B, so its kinks recur in nearby hues.
    recurring: float = 0

    def between(self, tonals: Floats, others: Floats) -> Floats:
        own = _matern(tonals, others, self.reach)
        if not self.recurring:
            return own
        alike = _matern(np.sort(tonals), np.sort(others), self.reach)
        return own + self.recurring * (alike * _matern(tonals, others, _HUE_REACH) - own)


_KERNELS = (_Kernel(0.07, 0.3), _Kernel(0.14, 0.1, 0.25), _Kernel(0.14, 0.6, 0.5))


def _cross_fit(
    kernel: _Kernel, tonals: Floats, folds: Ints, residuals: Floats
) -> tuple[Floats, Floats]:
    """Each member's weights (members, n, 3) without its fold, and what is left in the folds (n, 3).

    One inverse serves every fold (Rasmussen and Williams, section 5.4.2).
    """
    inverse = np.linalg.inv(kernel.between(tonals, tonals) + kernel.noise * np.eye(len(tonals)))
    weights = inverse @ residuals
    left = np.full(residuals.shape[1:], np.nan)
    for member, own in enumerate(weights):
        fold = folds == member
        left[fold] = np.linalg.solve(inverse[np.ix_(fold, fold)], own[fold])
        own -= inverse[:, fold] @ left[fold]
    return weights, left


def with_detail(ensemble: Ensemble, targets: Targets) -> Ensemble:
    """The ensemble with a grid of shifts, if that lowers its held-out error; or else as it is."""
    rows = np.flatnonzero(targets.used)
    rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), _MOST_PATCHES)).astype(int)]
    tonals = targets.patches.tonals[rows]
    lab = targets.patches.lab[rows]
    folds = targets.folds[rows]

    def error(left: Floats) -> float:
        return float(np.nanmean(delta_e00(lab, lab - left)))

    residuals = np.stack([lab - ensemble.member(m).lab(tonals) for m in range(ensemble.members)])
    fits = {kernel: _cross_fit(kernel, tonals, folds, residuals) for kernel in _KERNELS}
    kernel = min(fits, key=lambda kernel: error(fits[kernel][1]))
    weights, left = fits[kernel]
    before = lab - ensemble.lab_of(ensemble.held_out(tonals, folds).bands)
    if error(left) > _WORTHWHILE * error(before):
        return ensemble

    nodes = grid_nodes(_GRID_SIZE).astype(np.float32)
    tonals = tonals.astype(np.float32)
    weights = weights.astype(np.float32)
    planes = np.split(nodes, _GRID_SIZE)
    shifts = np.concatenate([kernel.between(plane, tonals) @ weights for plane in planes], axis=1)
    smooth = ensemble.lab(nodes)
    grids = lab_to_xyz(smooth + shifts, ensemble.white) - lab_to_xyz(smooth, ensemble.white)
    return replace(ensemble, params=ensemble.params | {DETAIL: grids.mT.astype(np.float32, "C")})
