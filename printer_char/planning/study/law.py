"""The law of error against chart size (Milder, Tarasov and Tyagunov, equation 6), and its doubt.

A few noisy points cannot tell a high floor from a slow fall. So many laws are drawn from a broad
prior and weighed by how well they fit; the likeliest is reported, and the rest give the ranges.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from printer_char.arrays import Floats

_DRAWS = 40_000
_USUAL_EXPONENT = 1.0
_EXPONENT_SPREAD = 0.35  # Of its logarithm.
_USUAL_FLOOR = 0.5  # As the logit of the floor's share of the last error.
_FLOOR_SPREAD = 1.2
_CHART_LUCK = 0.04  # How much a model's error depends on which patches were drawn.
_READING_LUCK = 0.7  # How far one reading's error is from the usual, as a part of it.
_TRUST = 4  # The points that those two figures count for, against the scatter that is seen.


class Laws(NamedTuple):
    """One law, or an array of them."""

    floor: Floats
    scale: Floats
    exponent: Floats

    def error_at(self, patches: ArrayLike) -> Floats:
        """Equation 6."""
        errors: Floats = self.floor + self.scale / np.asarray(patches) ** self.exponent
        return errors

    def patches_for(self, error: float) -> Floats:
        """Its inverse, which is infinite at and below the floor."""
        with np.errstate(divide="ignore", over="ignore"):
            counts: Floats = (self.scale / np.maximum(error - self.floor, 0)) ** (1 / self.exponent)
        return counts


@dataclass(frozen=True, eq=False)
class LawFit:
    best: Laws
    drawn: Laws
    weights: Floats

    def range_of(self, values: Floats) -> tuple[float, float]:
        """The 90 % range of something that was computed for each law in `drawn`."""
        low, high = np.quantile(values, [0.05, 0.95], weights=self.weights, method="inverted_cdf")
        return float(low), float(high)


def fit_law(patches: Floats, errors: Floats, judged: Floats) -> LawFit:
    """For rising chart sizes, each with an error that was measured on `judged` readings."""
    normal = np.random.default_rng(0).standard_normal((3, _DRAWS))
    exponent = _USUAL_EXPONENT * np.exp(_EXPONENT_SPREAD * normal[0])
    share = 1 / (1 + np.exp(-_USUAL_FLOOR - _FLOOR_SPREAD * normal[1]))
    shapes = Laws(share, (1 - share) * patches[-1] ** exponent, exponent)

    precision = 1 / (_CHART_LUCK**2 + _READING_LUCK**2 / judged)
    gaps = np.log(errors[:, None] / shapes.error_at(patches[:, None]))
    log_level = np.average(gaps, axis=0, weights=precision)
    # Student's t: points that scatter more than expected widen the ranges.
    freedom = _TRUST + len(patches) - 1
    misfit = _TRUST + precision @ (gaps - log_level) ** 2
    log_likelihood = -freedom / 2 * np.log(misfit)
    best = np.argmax(log_likelihood - (normal[:2] ** 2).sum(axis=0) / 2)

    def at_level(level: Floats) -> Laws:
        return Laws(level * shapes.floor, level * shapes.scale, exponent)

    doubt = np.sqrt(misfit / (freedom - 2) / precision.sum())
    return LawFit(
        best=Laws._make(values[best] for values in at_level(np.exp(log_level))),
        drawn=at_level(np.exp(log_level + doubt * normal[2])),
        weights=np.exp(log_likelihood - log_likelihood.max()),
    )
