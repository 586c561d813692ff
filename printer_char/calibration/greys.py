"""Bending the curves of cyan, magenta and yellow until a reference's greys print as they should."""

from collections.abc import Callable

import numpy as np
from scipy.interpolate import BSpline
from scipy.optimize import approx_fprime, least_squares

from printer_char.arrays import Floats
from printer_char.calibration.tones import curve_inputs, rising
from printer_char.errors import InputError
from printer_char.references.greys import cmy_channels, is_cmy_mix, is_grey, neutral_tonals
from printer_char.references.ramps import coverage
from printer_char.references.reference import MeasuredReference, Reference

_LEVELS = 20
_HEAVIEST = 0.86  # Solids stay as they are, so following greys beyond this would kink the curves.
_FEWEST_GREYS = 3
_SPANS = 8  # Of the spline that is added to each curve.
_WEIGHTS = (0.5, 1, 1)  # Of ΔL*, Δa* and Δb*: a cast shows more than a change in weight.
# The cost in dE of a bend, and of a move, of one full channel. A move of 1 % is about 0.7 dE.
_STIFFNESS = 15
_PULL = 2
_PROBE = 1e-3  # For slopes, well above the noise of a model's single precision.


def grey_tonals(reference: Reference) -> Floats:
    """(n, channels) the reference's three-color greys, from the highlights to the shadows."""
    cmy = cmy_channels(reference)
    if cmy is None:
        raise InputError("`grey` needs cyan, magenta and yellow")
    if isinstance(reference, MeasuredReference):
        tonals = np.unique(reference.patches.tonals, axis=0)
    else:
        tonals = neutral_tonals(reference, cmy, np.linspace(0, 1, _LEVELS + 1)[1:], tinted=True)
    tints = coverage(reference.device, tonals).max(axis=1) <= _HEAVIEST
    mixes = tonals[tints & is_cmy_mix(reference, tonals)]
    greys = mixes[is_grey(reference.lab(mixes), reference.paper)] if len(mixes) else mixes
    if len(greys) < _FEWEST_GREYS:
        raise InputError(
            f"`grey` needs {_FEWEST_GREYS} greys of cyan, magenta and yellow, "
            f"and {reference.name or 'the aim'} has {len(greys)}"
        )
    return np.asarray(greys)


def _bends() -> Floats:
    """(steps, k) cubic B-splines that leave the substrate and the solid alone."""
    knots = np.pad(np.linspace(0, 1, _SPANS + 1), 3, mode="edge")
    return np.asarray(BSpline.design_matrix(curve_inputs(), knots, 3).toarray()[:, 1:-1])


def balanced(outputs: Floats, cmy: list[int], errors: Callable[[Floats], Floats]) -> Floats:
    """Curves (steps, channels) near `outputs` with the least Lab `errors` (n, 3) of the greys."""
    bends = _bends()

    def bent(moves: Floats) -> Floats:
        curves = outputs.copy()
        curves[:, cmy] = (curves[:, cmy] + bends @ moves.reshape(-1, len(cmy))).clip(0, 1)
        return curves

    def residuals(moves: Floats) -> Floats:
        missed = errors(bent(moves)) * _WEIGHTS
        # However many greys there are, together they weigh as much.
        missed *= np.sqrt(_LEVELS / len(missed))
        kinks = np.diff(moves.reshape(-1, len(cmy)), 2, axis=0, prepend=0, append=0)
        return np.concatenate([missed.ravel(), _STIFFNESS * kinks.ravel(), _PULL * moves])

    def slopes(moves: Floats) -> Floats:
        return np.asarray(approx_fprime(moves, residuals, _PROBE))

    start = np.zeros(bends.shape[1] * len(cmy))
    moves = least_squares(residuals, start, slopes, ftol=1e-4, max_nfev=30).x
    return np.column_stack([rising(curve) for curve in bent(moves).T])
