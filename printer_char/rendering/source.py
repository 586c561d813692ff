"""The RGB space that pictures come from. Its Lab is relative to its white, under D50."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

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


@dataclass(frozen=True)
class RgbSpace:
    name: str
    to_lab: Callable[[Floats], Floats]  # From (n, 3) on 0-1.
    from_lab: Callable[[Floats], Floats]  # Clipped to 0-1.

    @classmethod
    def of_profile(cls, profile: IccProfile) -> Self:
        """A grey profile's curve is taken for each of sRGB's primaries."""
        if profile.space not in ("RGB", "GRAY"):
            raise InputError(f"{profile.name} is a profile of {profile.space}; give one of RGB")
        name = Path(profile.name).name
        if profile.space == "RGB":
            return cls(name, profile.to_lab, profile.from_lab)

        def to_lab(rgb: Floats) -> Floats:
            as_srgb = SRGB.from_lab(profile.to_lab(rgb.reshape(-1, 1)) * [1, 0, 0])[:, 1]
            return SRGB.to_lab(as_srgb.reshape(rgb.shape))

        return cls(name, to_lab, SRGB.from_lab)

    def surface(self) -> Floats:
        """(n, 3) Lab on the faces of the cube."""
        cube = np.indices((_SURFACE_STEPS,) * 3).reshape(3, -1).T / (_SURFACE_STEPS - 1)
        return self.to_lab(cube[(cube % 1 == 0).any(axis=1)])


def vivid_rgb(turns: Floats) -> Floats:
    """(n, 3) the cube's most vivid colors. A whole turn runs from red by yellow and back to red."""
    sixths = (6 * turns[:, None] + [0, 4, 2]) % 6
    return np.asarray((np.abs(sixths - 3) - 1).clip(0, 1))


def _adobe_matrix() -> Floats:
    return np.asarray(_ADOBE_TO_XYZ @ bradford(_ADOBE_TO_XYZ.sum(axis=0), PCS_WHITE))


def _adobe_to_lab(rgb: Floats) -> Floats:
    return np.asarray(xyz_to_lab(rgb**_ADOBE_GAMMA @ _adobe_matrix(), PCS_WHITE))


def _adobe_from_lab(lab: Floats) -> Floats:
    linear = lab_to_xyz(lab, PCS_WHITE) @ np.linalg.inv(_adobe_matrix())
    return np.asarray(linear.clip(0, 1) ** (1 / _ADOBE_GAMMA))


ADOBE_RGB = RgbSpace("Adobe RGB", _adobe_to_lab, _adobe_from_lab)
SRGB = RgbSpace(
    "sRGB",
    lambda rgb: xyz_to_lab(srgb_to_xyz(rgb, PCS_WHITE), PCS_WHITE),
    lambda lab: xyz_to_srgb(lab_to_xyz(lab, PCS_WHITE), PCS_WHITE),
)
