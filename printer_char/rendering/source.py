"""The RGB space that pictures come from. Its Lab is relative to its white, under D50."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy import ndimage

from printer_char.arrays import Floats
from printer_char.colorimetry.adaptation import bradford
from printer_char.colorimetry.cielab import PCS_WHITE, lab_to_xyz, xyz_to_lab
from printer_char.colorimetry.lcms import IccProfile
from printer_char.colorimetry.srgb import srgb_to_xyz, xyz_to_srgb
from printer_char.errors import InputError

# From Adobe RGB (1998) Color Image Encoding, section 4.3.
_ADOBE_TO_XYZ = np.array(
    [[0.57667, 0.18556, 0.18823], [0.29734, 0.62736, 0.07529], [0.02703, 0.07069, 0.99134]]
).T
_ADOBE_GAMMA = 563 / 256
_SURFACE_STEPS = 17
_HUES = 120
_HUE_BLUR = 2  # In those steps; it rounds off the cube's corners.


@dataclass(frozen=True)
class RgbSpace:
    name: str
    to_lab: Callable[[Floats], Floats]  # From (n, 3) on 0-1.

    @classmethod
    def of_profile(cls, profile: IccProfile) -> Self:
        """A grey profile's curve is taken for each of sRGB's primaries."""
        if profile.space not in ("RGB", "GRAY"):
            raise InputError(f"{profile.name} is a profile of {profile.space}; give one of RGB")
        name = Path(profile.name).name
        if profile.space == "RGB":
            return cls(name, profile.to_lab)

        def to_lab(rgb: Floats) -> Floats:
            as_srgb = lab_to_srgb(profile.to_lab(rgb.reshape(-1, 1)) * [1, 0, 0])[:, 1]
            return SRGB.to_lab(as_srgb.reshape(rgb.shape))

        return cls(name, to_lab)

    def vivid_ring(self) -> Floats:
        """(n, 3) Lab of the most vivid colors, at even steps of a whole turn from red."""
        return self.to_lab(vivid_rgb(np.arange(_HUES) / _HUES))

    def surface(self) -> Floats:
        """(n, 3) Lab on the faces of the cube."""
        cube = np.indices((_SURFACE_STEPS,) * 3).reshape(3, -1).T / (_SURFACE_STEPS - 1)
        return self.to_lab(cube[(cube % 1 == 0).any(axis=1)])


def vivid_rgb(turns: Floats) -> Floats:
    """(n, 3) the cube's most vivid colors. A whole turn runs from red by yellow and back to red."""
    sixths = (6 * turns[:, None] + [0, 4, 2]) % 6
    return np.asarray((np.abs(sixths - 3) - 1).clip(0, 1))


def by_hue(hues: Floats, ring_hues: Floats, rows: Floats) -> Floats:
    """(rows, n) at those hues, smoothly, of values (rows, ring) that belong to a ring's colors."""

    def around(wanted: Floats, known: Floats, values: Floats) -> Floats:
        return np.array([np.interp(wanted, known, row, period=2 * np.pi) for row in values])

    even = np.linspace(0, 2 * np.pi, _HUES, endpoint=False)
    smooth = ndimage.gaussian_filter1d(around(even, ring_hues, rows), _HUE_BLUR, mode="wrap")
    return around(hues, even, smooth)


def _adobe_to_lab(rgb: Floats) -> Floats:
    to_xyz = _ADOBE_TO_XYZ @ bradford(_ADOBE_TO_XYZ.sum(axis=0), PCS_WHITE)
    return np.asarray(xyz_to_lab(rgb**_ADOBE_GAMMA @ to_xyz, PCS_WHITE))


def lab_to_srgb(lab: Floats) -> Floats:
    """(n, 3), clipped to 0-1."""
    return xyz_to_srgb(lab_to_xyz(lab, PCS_WHITE), PCS_WHITE)


ADOBE_RGB = RgbSpace("Adobe RGB", _adobe_to_lab)
SRGB = RgbSpace("sRGB", lambda rgb: xyz_to_lab(srgb_to_xyz(rgb, PCS_WHITE), PCS_WHITE))
