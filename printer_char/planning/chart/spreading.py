"""Recipes of a 3D printer that are spread evenly over color and alpha.

A little colorant darkens a white material a lot, so evenly spread tonals print almost nothing but
near-blacks, while objects' colors are spread evenly over Lab.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from printer_char.arrays import Floats, Ints
from printer_char.colorimetry.cielab import xyz_to_lab

_CELL = np.array([8, 10, 10, 0.15])  # Of L*, a*, b* and alpha.
# A cell gets recipes in proportion to this power of its count. Above 0, so that a dark color,
# which many mixes print, is tried in several of them.
_CROWDING = 0.15

# Rough optics of a stand-in. Absorption is in the bands of X, Y and Z. It and the scattering are
# relative to the white material's scattering.
_ABSORPTION = {
    "cyan": (0.7, 0.3, 0.04), "magenta": (0.25, 0.7, 0.2), "yellow": (0.01, 0.02, 1),
    "black": (2, 2, 2), "red": (0.2, 0.6, 1), "orange": (0.05, 0.2, 1), "green": (0.7, 0.2, 0.5),
    "blue": (0.8, 1, 0.15), "violet": (0.6, 1, 0.2), "white": (0, 0, 0), "clear": (0, 0, 0),
}  # fmt: skip
_UNKNOWN_ABSORPTION = (0.4, 0.4, 0.4)
_WHITE_ABSORPTION = 0.005
_SURFACE_REFLECTION = 0.015
_SCATTERING = {"white": 1.0, "clear": 0.0}
_COLORANT_SCATTERING = 0.05
_OPAQUE_DEPTH = 3  # The optical depth of a sample of white.
_BACKING = 0.1  # The scattering that a white backing lends a clear sample.


class StandIn(NamedTuple):
    """An imagined 3D printer, whose colorants mix into white by Kubelka and Munk's theory."""

    strength: float  # Of its colorants.
    power: float  # From a colorant's tonal to its share of a voxel.

    def colors(self, inks: Sequence[str], tonals: Floats) -> Floats:
        """(n, 4) Lab and alpha. White fills what the channels leave. No clear means opaque."""
        scatters = np.array([_SCATTERING.get(ink, _COLORANT_SCATTERING) for ink in inks])
        absorbs = np.array([_ABSORPTION.get(ink, _UNKNOWN_ABSORPTION) for ink in inks])
        shares = np.where(absorbs.any(axis=1), tonals**self.power, tonals)
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1)
        scattering = 1 - shares.sum(axis=1) + shares @ scatters
        absorption = self.strength * shares @ absorbs + _WHITE_ABSORPTION
        ratio = absorption / (scattering[:, None] + _BACKING)
        reflectance = _SURFACE_REFLECTION + 1 + ratio - np.sqrt(ratio**2 + 2 * ratio)
        alpha = 1 - np.exp(-_OPAQUE_DEPTH * scattering) * ("clear" in inks)
        return np.asarray(np.c_[xyz_to_lab(reflectance, np.ones(3)), alpha])


# A first chart cannot know how strong the colorants are, so it serves weak and strong ones alike.
STAND_INS = (StandIn(0.5, 2.5), StandIn(5, 2))
MIXING_STAND_INS = (StandIn(1, 1), StandIn(15, 1))  # A mixture's tonals are the shares.


def rarity(colors: Floats) -> Floats:
    """(n,) chances that sum to 1, and are alike for each cell of Lab and alpha (n, 4)."""
    corners = np.floor(colors / _CELL).astype(int)
    corners -= corners.min(axis=0)
    cells = np.ravel_multi_index(tuple(corners.T), corners.max(axis=0) + 1)
    weights = np.bincount(cells)[cells] ** (_CROWDING - 1.0)
    return np.asarray(weights / weights.sum())


def shuffled_by(chances: Floats, rng: np.random.Generator) -> Ints:
    """The rows in the order of a draw without replacement (Efraimidis and Spirakis, 2006)."""
    return np.argsort(rng.exponential(size=len(chances)) / chances)
