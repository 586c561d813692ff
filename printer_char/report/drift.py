"""Whether a new sheet differs from the model by more than the model's own error, and how."""

import numpy as np
from scipy.spatial.distance import cdist

from printer_char.arrays import Floats
from printer_char.colorimetry.difference import delta_e00
from printer_char.measurements.comparison import Comparison
from printer_char.model.model import Model
from printer_char.report.figures import Offset, Shift

# Errors vary by about their own mean, so a mean of n has a standard error of 1/√n of itself.
_STANDARD_ERRORS = 3
FEWEST_FOR_SHIFT = 5
_REACH = 0.5  # How far apart, in full channels, patches may be and still shift alike.
_LANDMARKS = 400
_RIDGES = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100)
_TONES = {"highlights": (65, np.inf), "midtones": (35, 65), "shadows": (-np.inf, 35)}


def expected_error(model: Model, tonals: Floats) -> float:
    """The cross-validated mean dE00, raised for tonals of which the model is less sure."""
    usual = model.record["cross_validation"]["de00"]
    doubt = float(model.predict(tonals, scale=1).uncertainty.mean()) / usual["p90"]
    return usual["mean"] * max(1, doubt)


def allowed_factor(ratio: float, patches: int) -> float:
    """How many times its expected error a sheet may have. Small sheets vary more by chance."""
    return ratio + _STANDARD_ERRORS / float(np.sqrt(patches))


def _offset(differences: Floats) -> Offset:
    light, a, b = differences.mean(axis=0).tolist()
    return Offset(patches=len(differences), delta_l=light, delta_a=a, delta_b=b)


def _smooth_basis(places: Floats) -> tuple[Floats, Floats]:
    """Eigenvectors (n, k) and eigenvalues of a Gaussian kernel plus a constant (Nyström)."""
    landmarks = places[:: -(-len(places) // _LANDMARKS)]

    def kernel(points: Floats) -> Floats:
        return np.asarray(1 + np.exp(-cdist(points, landmarks, "sqeuclidean") / (2 * _REACH**2)))

    values, vectors = np.linalg.eigh(kernel(landmarks))
    features = kernel(places) @ (vectors[:, values > 1e-6] / np.sqrt(values[values > 1e-6]))
    basis, sizes, _ = np.linalg.svd(features, full_matrices=False)
    return basis, sizes**2


def _unexplained(places: Floats, differences: Floats) -> Floats:
    """What is left of each difference after a smooth fit to the others: kernel ridge regression."""
    basis, variances = _smooth_basis(places)

    def leaving_one_out(ridge: float) -> Floats:
        shrunk = basis * variances / (variances + ridge)
        leverage = (shrunk * basis).sum(axis=1, keepdims=True)
        return np.asarray((differences - shrunk @ (basis.T @ differences)) / (1 - leverage))

    return min(map(leaving_one_out, _RIDGES), key=lambda left: float(np.abs(left).mean()))


def common_shift(pairs: Comparison) -> Shift | None:
    """A patch's shift is the part of its difference that patches like it share.

    One offset for all would miss inks that grow stronger, whose shifts cancel across the hues.
    """
    measured, predicted = pairs.measured.lab, pairs.predicted.lab
    if len(measured) < FEWEST_FOR_SHIFT:
        return None
    differences, light = measured - predicted, predicted[:, 0]
    shifted = measured - _unexplained(np.c_[pairs.measured.tonals, light / 100], differences)
    tones = {name: (low <= light) & (light < high) for name, (low, high) in _TONES.items()}
    return Shift(
        **_offset(differences),
        de00=float(delta_e00(predicted, shifted).mean()),
        scatter=float(delta_e00(measured, shifted).mean()),
        tones={name: _offset(differences[rows]) for name, rows in tones.items() if rows.any()},
    )
