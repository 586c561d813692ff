"""Chen and Urban's losses (2022). Each is summed over the members, which share no weights."""

import numpy as np

from printer_char.arrays import Namespace, Tensor
from printer_char.colorimetry.cielab import xyz_to_lab
from printer_char.colorimetry.difference import delta_e00
from printer_char.training.descent.objective import Objective
from printer_char.training.descent.sampling import Draws

SPECTRAL_WEIGHT = 50
ALPHA_WEIGHT = 10


def data_loss(objective: Objective, draws: Draws, bands: Tensor, alpha: Tensor) -> Tensor:
    """Equations 1 to 4."""
    xp = objective.engine.xp
    targets = objective.targets
    weights = targets.weights.T.astype(np.float32)
    lab = xyz_to_lab(xp.matmul(weights, bands), weights.sum(axis=1, keepdims=True), xp, axis=-2)
    if objective.settings.first_order:
        steps = xp.sum(draws.metric * (lab - draws.lab)[:, None], 2)
        errors = xp.sqrt(xp.sum(steps * steps, 1) + 1e-10)
    else:
        errors = delta_e00(xp.swapaxes(lab, 1, 2), xp.transpose(draws.lab), xp)
    if targets.patches.spectra is not None:
        errors += SPECTRAL_WEIGHT * xp.sqrt(xp.mean(xp.square(bands - draws.bands), 1) + 1e-10)
    if targets.has_alpha:
        errors += ALPHA_WEIGHT * xp.where(draws.alpha < 0, 0.0, xp.abs(alpha - draws.alpha))
    return xp.sum(draws.share * errors)


def monotonicity_loss(xp: Namespace, slopes: Tensor) -> Tensor:
    """Equations 5 to 8, for slopes (members, n): the mean of those that are positive, or 0."""
    violating = xp.array(slopes > 0, dtype="float32")
    return xp.sum(xp.sum(violating * slopes, 1) / xp.maximum(xp.sum(violating, 1), 1.0))


def laplacian_loss(xp: Namespace, curvatures: Tensor) -> Tensor:
    """Equation 9, for second derivatives of L* (members, n)."""
    return xp.sum(xp.mean(xp.log(1 + xp.abs(curvatures)), 1))
