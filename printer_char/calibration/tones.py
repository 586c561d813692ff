"""The curve that gives one ink the tone values of an aim. Everything here is on 0-1."""

import numpy as np
from scipy.interpolate import CubicHermiteSpline, CubicSpline, make_smoothing_spline
from scipy.optimize import isotonic_regression

from printer_char.arrays import Floats

STEPS = 1021  # Of a curve as it is computed: four to each 8-bit step.
_LEAST_SLOPE = 0.002
_FEWEST_TO_SMOOTH = 15  # With fewer steps, a reading's noise cannot be told from the ink's shape.
_MOST_TO_SMOOTH = 150  # More come from a model or a profile, and are smooth already.
_END_WEIGHT = 1e4  # The substrate and the solid are 0 and 1 by definition.
_FOLDS = 5


def curve_inputs() -> Floats:
    return np.linspace(0, 1, STEPS)


def _level(values: Floats) -> Floats:
    """The nearest values that never fall, from 0 to 1."""
    level = isotonic_regression(values).x.clip(0, 1)
    level[[0, -1]] = 0, 1
    return np.asarray(level)


def rising(values: Floats) -> Floats:
    """The nearest curve over `curve_inputs` that rises at every step, from 0 to 1."""
    return np.asarray((_level(values) + _LEAST_SLOPE * curve_inputs()) / (1 + _LEAST_SLOPE))


def _through(along: Floats, values: Floats) -> Floats:
    """A cubic spline at `curve_inputs`, with its slopes held where it cannot turn (Hyman, 1983)."""
    secants = np.pad(np.diff(values) / np.diff(along), 1, mode="edge")
    gentler = np.minimum(secants[:-1], secants[1:])
    slopes = CubicSpline(along, values)(along, 1).clip(gentler / 3, 3 * gentler)
    return np.asarray(CubicHermiteSpline(along, values, slopes)(curve_inputs()))


def response(nominal: Floats, tones: Floats) -> Floats:
    """A ramp's tone values at `curve_inputs`. Cross-validation decides the smoothing.

    The ramp is fitted along the diagonal, where even a steep toe is a gentle slope.
    """
    level = _level(tones)
    along = (nominal + level) / 2
    increase = level - nominal
    if _FEWEST_TO_SMOOTH <= len(nominal) <= _MOST_TO_SMOOTH:
        weights = np.where(nominal % 1 == 0, _END_WEIGHT, 1)
        increase = make_smoothing_spline(along, increase, weights)(along)
    asked = _through(along, _level(along - increase / 2))
    printed = _through(along, _level(along + increase / 2))
    return rising(np.interp(curve_inputs(), asked, printed))


def curve_toward(aim: Floats, printed: Floats) -> Floats:
    """For each input, the value at which the printer has the aim's tone. Both are responses."""
    return rising(np.interp(aim, printed, curve_inputs()))


def held_out_errors(nominal: Floats, tones: Floats) -> Floats:
    """How far each tint lies from a response that was fitted without it; empty for a lone tint."""
    tints = np.arange(1, len(nominal) - 1)
    errors = [np.empty(0)]
    for fold in range(min(_FOLDS, len(tints)) if len(tints) > 1 else 0):
        left = tints[fold::_FOLDS]
        fitted = response(np.delete(nominal, left), np.delete(tones, left))
        errors.append(np.abs(np.interp(nominal[left], curve_inputs(), fitted) - tones[left]))
    return np.concatenate(errors)
