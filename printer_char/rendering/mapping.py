"""Rendering intents: from a color of the profile connection space to the one to print."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import ndimage

from printer_char.arrays import Floats
from printer_char.colorimetry.cielab import PCS_WHITE, lab_to_xyz, xyz_to_lab
from printer_char.colorimetry.srgb import srgb_to_xyz
from printer_char.rendering.gamut import Gamut

_MID_GRAY = np.array([50.0, 0, 0])
_TILTS = np.linspace(0, np.pi, 61)[:, None]  # From white to black.
_HUES = np.linspace(0, 2 * np.pi, 120, endpoint=False)


@dataclass(frozen=True, eq=False)
class Range:
    """A black and a white, as XYZ with Y = 1 for the perfect diffuser."""

    black: Floats
    white: Floats

    def onto(self, other: Self, lab: Floats) -> Floats:
        """Scale X, Y and Z so that this black and white become the other's."""
        shares = (lab_to_xyz(lab, PCS_WHITE) - self.black) / (self.white - self.black)
        scaled: Floats = xyz_to_lab(other.black + shares * (other.white - other.black), PCS_WHITE)
        return scaled


IDEAL = Range(np.zeros(3), PCS_WHITE)


@dataclass(frozen=True)
class Intent:
    alignment: float  # How far sRGB's most vivid color of a hue moves to the L* of the printer's.
    kept: float  # The share of the printer's gamut, out from mid grey, that is never compressed.
    expansion: float  # The most that colors move outward where the printer outdoes sRGB.


PERCEPTUAL = Intent(alignment=0.5, kept=0.7, expansion=1)
SATURATION = Intent(alignment=1, kept=0.85, expansion=1.2)


def srgb_surface() -> Floats:
    """(n, 3) Lab on the faces of the sRGB cube."""
    cube = np.indices((25, 25, 25)).reshape(3, -1).T / 24
    faces = cube[(cube % 1 == 0).any(axis=1)]
    lab: Floats = xyz_to_lab(srgb_to_xyz(faces, PCS_WHITE), PCS_WHITE)
    return lab


def _radius_table(surface: Floats) -> Floats:
    """(tilts, hues) distances from mid grey to a surface that runs from black to white."""
    parts = np.cos(_TILTS), np.sin(_TILTS) * np.cos(_HUES), np.sin(_TILTS) * np.sin(_HUES)
    directions = np.stack(np.broadcast_arrays(*parts), axis=-1)
    radii = Gamut.around(surface, _MID_GRAY).radii(directions.reshape(-1, 3))
    table: Floats = ndimage.gaussian_filter(
        radii.reshape(directions.shape[:2]), 1, mode=("nearest", "wrap")
    )
    table[[0, -1]] = _MID_GRAY[0]
    return table


def _cusps(radii: Floats) -> Floats:
    """(2, hues): the L* above mid grey, and the chroma, of each hue's most vivid color."""
    points = radii * np.array([np.cos(_TILTS), np.sin(_TILTS)])
    cusps = points[:, points[1].argmax(axis=0), range(len(_HUES))]
    return np.asarray(ndimage.gaussian_filter1d(cusps, 2, mode="wrap"))


class Compression:
    """Fits sRGB into a printer's gamut, keeping each color's hue and the order of colors.

    Vivid colors first move toward the L* at which the printer is most vivid. Then all move along
    rays from mid grey.
    """

    def __init__(self, surface: Floats) -> None:
        """`surface` is the printer's, with its black at L* 0 and its white at 100."""
        self._printer, self._srgb = _radius_table(surface), srgb_surface()
        lightness, self._cusp_chroma = _cusps(_radius_table(self._srgb))
        self._cusp_shift = _cusps(self._printer)[0] - lightness

    def _aligned(self, lab: Floats, intent: Intent) -> Floats:
        hue, chroma = np.arctan2(lab[:, 2], lab[:, 1]), np.hypot(lab[:, 1], lab[:, 2])
        shift, cusp_chroma = (
            np.interp(hue, _HUES, values, period=2 * np.pi)
            for values in (self._cusp_shift, self._cusp_chroma)
        )
        shift *= intent.alignment * np.minimum(chroma / cusp_chroma, 1) ** 2
        return np.asarray(lab + shift[:, None] * [1, 0, 0])

    def apply(self, lab: Floats, intent: Intent) -> Floats:
        rays = self._aligned(lab, intent) - _MID_GRAY
        tilt = np.arctan2(np.hypot(rays[:, 1], rays[:, 2]), rays[:, 0])
        places = [tilt / _TILTS[1], np.arctan2(rays[:, 2], rays[:, 1]) / _HUES[1]]
        printer, source = (
            ndimage.map_coordinates(table, places, order=1, mode="grid-wrap")
            for table in (self._printer, _radius_table(self._aligned(self._srgb, intent)))
        )
        # In units of the printer's radius, a power law beyond the knee takes `excess` to 1.
        excess = np.maximum(source / printer, 1 / intent.expansion)
        knee = np.maximum(1 - 3 * np.abs(excess - 1), intent.kept * np.minimum(excess, 1) ** 4)
        knee = np.minimum(knee, 1 - 1e-6)
        beyond = np.maximum(np.linalg.norm(rays, axis=1) / printer / knee, 1)
        gain = beyond ** (np.log(1 / knee) / np.log(excess / knee) - 1)
        return np.asarray(_MID_GRAY + rays * gain[:, None])
