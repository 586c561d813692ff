"""Oklab (Ottosson, 2020), whose lines of constant hue are straight where CIELAB's bend."""

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.adaptation import bradford
from printer_char.colorimetry.cielab import PCS_WHITE

_D65 = np.array([0.95047, 1.0, 1.08883])
_XYZ_TO_CONES = np.array(
    [
        [0.8189330101, 0.3618667424, -0.1288597137],
        [0.0329845436, 0.9293118715, 0.0361456387],
        [0.0482003018, 0.2643662691, 0.6338517070],
    ]
)
_ROOTS_TO_OKLAB = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
)
# The cube root's slope is infinite at 0, where a table's nodes may lie. It is straightened below
# this cone response, which is darker than any print.
_TOE = 0.002
# No surface color, and no display's, has one cone below this share of another. Beyond it Oklab's
# hue swings wildly, from blue to green within a few units of a*.
_LEAST_CONE_SHARE = 0.06


def oklab(shares: Floats) -> Floats:
    """Oklab (..., 3), with L on 0-1, of X, Y and Z (..., 3) as shares of a D50 white's.

    >>> oklab(np.ones(3)).round(3) + 0
    array([1., 0., 0.])
    """
    to_cones = PCS_WHITE[:, None] * bradford(PCS_WHITE, _D65) @ _XYZ_TO_CONES.T
    cones = shares @ (to_cones / to_cones.sum(axis=0)).astype(shares.dtype)
    long, medium, short = np.moveaxis(cones, -1, 0)
    strongest = np.maximum(np.maximum(long, medium), short)
    cones = np.maximum(cones, _LEAST_CONE_SHARE * strongest[..., None])
    roots = cones * np.exp(np.log(cones * cones + _TOE**2) / -3)
    return np.asarray(roots @ _ROOTS_TO_OKLAB.T.astype(shares.dtype))
