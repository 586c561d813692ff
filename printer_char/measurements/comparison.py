"""Two sets of colors for the same patches, and how far they lie apart."""

import itertools
from dataclasses import dataclass, replace
from typing import TypedDict

import numpy as np

from printer_char.arrays import Bools, Floats, Ints
from printer_char.colorimetry.difference import delta_e00
from printer_char.measurements.patches import Patches
from printer_char.neighbors import nearest
from printer_char.threads import computed_once

_TONE_EDGES = (0, 25, 50, 75, 100)  # In L*.
# Half a step of 8 bits, and the rounding of a percentage: a chart's 50 % is printed as 128 of 255.
_SAME_TONAL = 0.5 / 255 + 1e-4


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


class ToneError(TypedDict):
    """The dE00 of the patches whose measured L* lies from `low` to `high`."""

    low: float
    high: float
    patches: int
    mean: float
    p95: float


def statistics(errors: Floats) -> Statistics:
    median, p90, p95, worst = np.percentile(errors, [50, 90, 95, 100]).tolist()
    return Statistics(mean=float(errors.mean()), median=median, p90=p90, p95=p95, max=worst)


@dataclass(frozen=True, eq=False)
class Comparison:
    """`n` measured patches beside what a model or another reference says of them.

    Both are under the same viewing conditions. Where the reference says nothing, its Lab is NaN.
    """

    measured: Patches
    predicted: Patches

    def take(self, rows: Bools | Ints) -> "Comparison":
        return Comparison(self.measured.take(rows), self.predicted.take(rows))

    @computed_once
    def de00(self) -> Floats:
        """(n,) CIEDE2000."""
        errors: Floats = delta_e00(self.measured.lab, self.predicted.lab)
        return errors

    @property
    def spectral_rmse(self) -> Floats:
        """Over the bands that both have; empty if there are none."""
        one = self.measured
        other = self.predicted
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

    def by_lightness(self, gain: float = 1.0) -> list[ToneError]:
        """The dE00, times `gain`, in each quarter of the L* axis that has patches."""
        tones = np.digitize(self.measured.lab[:, 0], _TONE_EDGES[1:-1])
        found = []
        for tone, (low, high) in enumerate(itertools.pairwise(_TONE_EDGES)):
            if len(errors := gain * self.de00[tones == tone]):
                own = statistics(errors)
                count = len(errors)
                found.append(
                    ToneError(low=low, high=high, patches=count, mean=own["mean"], p95=own["p95"])
                )
        return found

    def accuracy(self, gain: float = 1.0) -> Accuracy:
        """The statistics of each error, times `gain`."""
        spectral = self.spectral_rmse
        alpha = self.alpha_errors
        return Accuracy(
            patches=len(self.measured),
            de00=statistics(gain * self.de00),
            spectral_rmse=statistics(gain * spectral) if len(spectral) else None,
            alpha=statistics(gain * alpha) if len(alpha) else None,
        )


def find_recipes(tonals: Floats, known: Floats) -> Ints:
    """(n,) for each row of tonals on 0-1, a known row with the same recipe, or -1."""
    labels = np.unique(np.r_[known, tonals].round(6), axis=0, return_inverse=True)[1].reshape(-1)
    places = np.full(len(labels), -1)
    places[labels[: len(known)]] = np.arange(len(known))
    rows = places[labels[len(known) :]]
    # Only what has no exact twin needs the search, whose time grows with both counts.
    rest = np.flatnonzero(rows < 0)
    closest = nearest(tonals[rest], known)[1][:, 0]
    same = np.abs(known[closest] - tonals[rest]).max(axis=1) <= _SAME_TONAL
    rows[rest[same]] = closest[same]
    return np.asarray(rows)


def mean_by_label(labels: Ints, values: Floats) -> Floats:
    """The mean of the rows of `values` for each label from 0 up, without those that are NaN."""
    sums = np.zeros((labels.max() + 1, *values.shape[1:]))
    counts = np.zeros_like(sums)
    np.add.at(sums, labels, np.nan_to_num(values))
    np.add.at(counts, labels, np.isfinite(values))
    return np.asarray(sums / np.where(counts, counts, np.nan))


def pair_by_recipe(measured: Patches, reference: Patches) -> Comparison:
    """Each patch beside the mean of the reference's readings of its recipe.

    Both have the same channels in the same order, and the same viewing conditions.
    """
    recipes = reference.recipes
    rows = find_recipes(measured.tonals, reference.tonals)

    def paired(values: Floats) -> Floats:
        means = mean_by_label(recipes, values)[recipes[rows]]
        means[rows < 0] = np.nan
        return means

    aims = replace(
        measured,
        lab=paired(reference.lab),
        wavelengths=reference.wavelengths,
        spectra=None if reference.spectra is None else paired(reference.spectra),
        alpha=None if reference.alpha is None else paired(reference.alpha),
    )
    return Comparison(measured, aims)
