"""The part of a sheet's error that its patches have in common, and the rest."""

from typing import TypedDict

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.difference import delta_e00
from printer_char.measurements.comparison import Comparison
from printer_char.threads import one_blas_thread

FEWEST_FOR_SHIFT = 5
_MOST_FITTED = 10_000  # A sample of this many gives both means to a hundredth of themselves.
_REACH = 0.5  # How far apart, in full channels, patches may be and still shift alike.
_LANDMARKS = 400
_RIDGES = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100)
_TONES = {"highlights": (65, np.inf), "midtones": (35, 65), "shadows": (-np.inf, 35)}


class Offset(TypedDict):
    """A mean difference."""

    patches: int
    delta_l: float
    delta_a: float
    delta_b: float


class Shift(Offset):
    """A sheet's error in two parts, each as a mean dE00."""

    de00: float  # What its patches have in common.
    scatter: float  # What is left.
    tones: dict[str, Offset]  # For highlights, midtones and shadows.


def _offset(differences: Floats) -> Offset:
    light, a, b = differences.mean(axis=0).tolist()
    return Offset(patches=len(differences), delta_l=light, delta_a=a, delta_b=b)


def _smooth_basis(places: Floats) -> tuple[Floats, Floats]:
    """Eigenvectors (n, k) and eigenvalues of a Gaussian kernel plus a constant (Nyström)."""
    landmarks = places[:: -(-len(places) // _LANDMARKS)]

    def kernel(points: Floats) -> Floats:
        squares = (points**2).sum(axis=1, keepdims=True) + (landmarks**2).sum(axis=1)
        return np.asarray(1 + np.exp((2 * points @ landmarks.T - squares) / (2 * _REACH**2)))

    values, vectors = np.linalg.eigh(kernel(landmarks))
    features = kernel(places) @ (vectors[:, values > 1e-6] / np.sqrt(values[values > 1e-6]))
    basis, sizes, _ = np.linalg.svd(features, full_matrices=False)
    return basis, sizes**2


@one_blas_thread()
def _unexplained(places: Floats, differences: Floats) -> Floats:
    """What is left of each difference after a smooth fit to the others: kernel ridge regression."""
    basis, variances = _smooth_basis(places)

    def leaving_one_out(ridge: float) -> Floats:
        shrunk = basis * variances / (variances + ridge)
        leverage = (shrunk * basis).sum(axis=1, keepdims=True)
        return np.asarray((differences - shrunk @ (basis.T @ differences)) / (1 - leverage))

    return min(map(leaving_one_out, _RIDGES), key=lambda left: float(np.abs(left).mean()))


def sample(pairs: Comparison, most: int) -> Comparison:
    """All of the pairs or, if they are more, the same random `most` every time."""
    count = len(pairs.measured)
    if count <= most:
        return pairs
    return pairs.take(np.random.default_rng(0).choice(count, most, replace=False))


def common_shift(pairs: Comparison) -> Shift | None:
    """A patch's shift is the part of its difference that patches like it share.

    One offset for all would miss inks that grow stronger, whose shifts cancel across the hues.
    """
    if len(pairs.measured) < FEWEST_FOR_SHIFT:
        return None
    fitted = sample(pairs, _MOST_FITTED)
    measured = fitted.measured.lab
    aims = fitted.predicted.lab
    places = np.c_[fitted.measured.tonals, aims[:, 0] / 100]
    shifted = measured - _unexplained(places, measured - aims)

    differences = pairs.measured.lab - pairs.predicted.lab
    light = pairs.predicted.lab[:, 0]
    tones = {name: (low <= light) & (light < high) for name, (low, high) in _TONES.items()}
    return Shift(
        **_offset(differences),
        de00=float(delta_e00(aims, shifted).mean()),
        scatter=float(delta_e00(measured, shifted).mean()),
        tones={name: _offset(differences[rows]) for name, rows in tones.items() if rows.any()},
    )
