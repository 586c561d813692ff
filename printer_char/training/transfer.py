"""How a new medium bends reflectance, in the same way for all bands and all patches.

A laminate, a varnish or another paper changes the light that the surface returns, and how far light
spreads under the dots. A network learns that badly from a few patches; five numbers say most of it.
"""

from collections.abc import Callable

import numpy as np
from numpy.polynomial import polynomial
from scipy.optimize import least_squares

from printer_char.arrays import Floats

Printer = Callable[[Floats], Floats]  # From tonals (n, channels) to bands (n, bands).

_DEGREE = 3
_USUAL_RESIDUAL = 0.01  # In cube roots, so about one L*. Larger ones count less.
_DARKEST = 1e-4


def cube_roots(bands: Floats) -> Floats:
    return np.asarray(np.cbrt(bands.clip(_DARKEST)), float)


def _dot_contrast(printer: Printer, tonals: Floats, roots: Floats) -> Floats:
    """The variance within a halftone, summed over its inks. Optical dot gain grows with it."""
    variance = np.zeros_like(roots)
    for channel in np.eye(tonals.shape[1], dtype=bool):
        empty, full = (cube_roots(printer(np.where(channel, end, tonals))) for end in (0, 1))
        variance += ((empty - roots) * (roots - full)).clip(0)
    return variance


def fit_transfer(old: Printer, printed: Floats, measured: Floats) -> Printer:
    """The old printer on the medium where the tonals `printed` gave the bands `measured`."""
    seen = cube_roots(old(printed))

    def terms(tonals: Floats, roots: Floats) -> Floats:
        powers = polynomial.polyvander(roots.clip(seen.min(), seen.max()), _DEGREE)
        return np.dstack([powers, roots * _dot_contrast(old, tonals, roots)])

    design = terms(printed, seen).reshape(seen.size, -1)
    shifts = (cube_roots(measured) - seen).ravel()
    weights = least_squares(
        lambda weights: design @ weights - shifts,
        np.zeros(design.shape[1]),
        loss="soft_l1",
        f_scale=_USUAL_RESIDUAL,
    ).x

    def new(tonals: Floats) -> Floats:
        roots = cube_roots(old(tonals))
        return np.asarray((roots + terms(tonals, roots) @ weights) ** 3).clip(_DARKEST)

    return new
