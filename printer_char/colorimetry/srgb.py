"""sRGB (IEC 61966-2-1), adapted to a viewing white with the Bradford transform."""

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.adaptation import bradford

_LINEAR_TO_XYZ = np.array(
    [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
)


def _linear_to_xyz(white: Floats) -> Floats:
    return np.asarray(_LINEAR_TO_XYZ.T @ bradford(_LINEAR_TO_XYZ.sum(axis=1), white))


def xyz_to_srgb(xyz: Floats, white: Floats) -> Floats:
    """Encoded sRGB on 0-1, shape (..., 3). Colors that sRGB cannot show are clipped."""
    linear = (xyz @ np.linalg.inv(_linear_to_xyz(white)).astype(xyz.dtype)).clip(0, 1)
    srgb: Floats = np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)
    return srgb


def srgb_to_xyz(srgb: Floats, white: Floats) -> Floats:
    """XYZ, on the white's scale, of encoded sRGB on 0-1."""
    linear = np.where(srgb > 0.04045, ((srgb + 0.055) / 1.055) ** 2.4, srgb / 12.92)
    return linear @ _linear_to_xyz(white)
