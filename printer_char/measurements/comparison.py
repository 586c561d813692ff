"""Two sets of colors for the same patches, and how far they lie apart."""

from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from printer_char.arrays import Bools, Floats
from printer_char.colorimetry.difference import delta_e00
from printer_char.measurements.patches import Patches


class Statistics(TypedDict):
    mean: float
    median: float
    p90: float
    p95: float
    max: float


class Accuracy(TypedDict):
    patches: int
    de00: Statistics
    spectral_rmse: Statistics | None
    alpha: Statistics | None


def statistics(errors: Floats) -> Statistics:
    median, p90, p95, worst = np.percentile(errors, [50, 90, 95, 100]).tolist()
    return Statistics(mean=float(errors.mean()), median=median, p90=p90, p95=p95, max=worst)


@dataclass(frozen=True, eq=False)
class Comparison:
    """Measured patches beside their predictions, both under the model's viewing conditions."""

    measured: Patches
    predicted: Patches

    def take(self, rows: Bools) -> "Comparison":
        return Comparison(self.measured.take(rows), self.predicted.take(rows))

    @property
    def de00(self) -> Floats:
        errors: Floats = delta_e00(self.measured.lab, self.predicted.lab)
        return errors

    @property
    def spectral_rmse(self) -> Floats:
        """Over the bands that both have; empty if there are none."""
        one, other = self.measured, self.predicted
        if one.spectra is None or other.spectra is None:
            return np.empty(0)
        wavelengths = np.asarray(one.wavelengths), np.asarray(other.wavelengths)
        _, ours, theirs = np.intersect1d(*wavelengths, return_indices=True)
        squares = (one.spectra[:, ours] - other.spectra[:, theirs]) ** 2
        return np.sqrt(squares.mean(axis=1)) if len(ours) else np.empty(0)

    @property
    def alpha_errors(self) -> Floats:
        """Of the patches whose alpha was measured."""
        if self.measured.alpha is None or self.predicted.alpha is None:
            return np.empty(0)
        errors: Floats = np.abs(self.measured.alpha - self.predicted.alpha)
        return errors[np.isfinite(errors)]

    def accuracy(self, gain: float = 1.0) -> Accuracy:
        """The statistics of each error, times `gain`."""
        spectral, alpha = self.spectral_rmse, self.alpha_errors
        return Accuracy(
            patches=len(self.measured),
            de00=statistics(gain * self.de00),
            spectral_rmse=statistics(gain * spectral) if len(spectral) else None,
            alpha=statistics(gain * alpha) if len(alpha) else None,
        )
