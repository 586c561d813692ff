"""CIE 1976 L*a*b*. Colors lie along the last axis, and XYZ is on the white's scale."""

import numpy as np

from printer_char.arrays import Floats, Namespace, Tensor

PCS_WHITE = np.array([0.9642, 1.0, 0.8249])  # D50, as ICC profiles round it.
_KNEE = 6 / 29


def _compress(ratio: Tensor, xp: Namespace) -> Tensor:
    # The cube root sees a clamped value so that the unused branch has a finite gradient.
    root = xp.exp(xp.log(xp.maximum(ratio, _KNEE**3)) / 3)
    return xp.where(ratio > _KNEE**3, root, ratio / (3 * _KNEE**2) + 4 / 29)


def lightness(relative_luminance: Tensor, xp: Namespace = np) -> Tensor:
    """L* of Y over the white's Y."""
    return 116 * _compress(relative_luminance, xp) - 16


def xyz_to_lab(xyz: Tensor, white: Tensor, xp: Namespace = np, axis: int = -1) -> Tensor:
    """`axis=-2` is for columns of colors, (..., 3, n), which are faster to work on."""
    x, y, z = xp.unstack(_compress(xyz / white, xp), axis=axis)
    return xp.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=axis)


def lab_to_xyz(lab: Floats, white: Floats) -> Floats:
    y = (lab[..., 0] + 16) / 116
    root = np.stack([y + lab[..., 1] / 500, y, y - lab[..., 2] / 200], axis=-1)
    xyz: Floats = white * np.where(root > _KNEE, root**3, 3 * _KNEE**2 * (root - 4 / 29))
    return xyz
