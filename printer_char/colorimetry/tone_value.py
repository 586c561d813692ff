"""How far a tint has come from the substrate toward the solid, by its color alone."""

from typing import Literal

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.cielab import PCS_WHITE, lab_to_xyz

ToneMethod = Literal["colorimetric", "sctv"]

# The mix of X, Y and Z that stands for a densitometer's filter. X has a second lobe in the blue,
# which cyan does not absorb; without taking it out, cyan's increase reads 3.5 too low.
_FILTERS = {"cyan": (1, 0, -0.55), "magenta": (0, 1, 0), "yellow": (0, 0, 1), "black": (0, 1, 0)}
# From L*, a* and b* to the lightness of X, of Y and of Z.
_LIGHTNESSES = np.array([[1, 1, 1], [116 / 500, 0, 0], [0, 0, -116 / 200]])


def usual_method(ink: str) -> ToneMethod:
    """Colorimetric for the four process inks, and SCTV for all others."""
    return "colorimetric" if ink in _FILTERS else "sctv"


def colorimetric_tone_value(ink: str, tints: Floats, paper: Floats, solid: Floats) -> Floats:
    """Murray and Davies's formula, on 0-1, for a process ink's Lab (n, 3) and its ends (3,)."""
    tint, bare, full = (lab_to_xyz(lab, PCS_WHITE) @ _FILTERS[ink] for lab in (tints, paper, solid))
    return np.asarray((bare - tint) / (bare - full))


def spot_contrast(lab: Floats, paper: Floats) -> Floats:
    """(...,) the distance from the substrate that SCTV is a ratio of, in units of L*."""
    return np.asarray(np.linalg.norm((lab - paper) @ _LIGHTNESSES, axis=-1))


def spot_tone_value(tints: Floats, paper: Floats, solid: Floats) -> Floats:
    """The spot color tone value (SCTV) of ISO 20654, on 0-1, for Lab (n, 3) and its ends (3,).

    >>> spot_tone_value(np.array([[70.0, 0, 0]]), np.array([90.0, 0, 0]), np.array([10.0, 0, 0]))
    array([0.25])
    """
    return spot_contrast(tints, paper) / spot_contrast(solid, paper)
