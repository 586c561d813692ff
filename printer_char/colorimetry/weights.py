"""ASTM E308 weighting tables, which turn 10 nm reflectance spectra into XYZ."""

import functools
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from printer_char.arrays import Floats
from printer_char.errors import InputError

TABLE_WAVELENGTHS = np.arange(360, 781, 10)
OBSERVERS = {2: "CIE 1931 2 Degree Standard Observer", 10: "CIE 1964 10 Degree Standard Observer"}
# Our names, and colour-science's.
ILLUMINANTS = {
    **{name: name for name in ("A", "B", "C", "D50", "D55", "D60", "D65", "D75", "E")},
    **{f"F{number}": f"FL{number}" for number in range(1, 13)},
    **{f"LED-{name}": f"LED-{name}" for name in ("B1", "B2", "B3", "B4", "B5", "V1", "V2")},
}
# Their tables are kept in files, because colour-science takes a second to import.
STORED_ILLUMINANTS = ("D50", "D65", "A", "F11")


@dataclass(frozen=True)
class Viewing:
    """An illuminant, and an observer in degrees.

    >>> str(Viewing("d65", 10))
    'D65/10°'
    """

    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    illuminant: str = "D50"
    observer: int = 2

    def __post_init__(self) -> None:
        name = self.illuminant.upper().replace("FL", "F")
        if name not in ILLUMINANTS:
            raise InputError(
                f"illuminant {self.illuminant!r} is not one of {' '.join(ILLUMINANTS)}"
            )
        if self.observer not in OBSERVERS:
            raise InputError(f"observer {self.observer!r} is neither 2 nor 10 degrees")
        object.__setattr__(self, "illuminant", name)

    def __str__(self) -> str:
        return f"{self.illuminant}/{self.observer}°"


D50 = Viewing()


def compute_table(viewing: Viewing) -> Floats:
    """The weights at `TABLE_WAVELENGTHS`, shape (43, 3), from colour-science."""
    # Importing colour warns about its optional packages and changes NumPy's print options.
    with warnings.catch_warnings(action="ignore"), np.printoptions():
        import colour

        observer = colour.MSDS_CMFS[OBSERVERS[viewing.observer]].copy()
        observer.trim(colour.SpectralShape(360, 780, 1))
        power = colour.SDS_ILLUMINANTS[ILLUMINANTS[viewing.illuminant]].copy()
        # CIE 15 defines daylight by linear interpolation, which would blur a lamp's narrow lines.
        daylight = viewing.illuminant.startswith("D")
        interpolator = colour.LinearInterpolator if daylight else colour.SpragueInterpolator
        power.align(observer.shape, interpolator=interpolator)
        table = colour.colorimetry.tristimulus_weighting_factors_ASTME2022(
            observer, power, colour.SpectralShape(360, 780, 10)
        )
    return np.array(table)


@functools.cache
def _table(viewing: Viewing) -> Floats:
    if viewing.observer == 2 and viewing.illuminant in STORED_ILLUMINANTS:
        name = f"{viewing.illuminant.lower()}.csv"
        return np.loadtxt(Path(__file__).with_name(name), delimiter=",")
    return compute_table(viewing)


def tristimulus_weights(wavelengths: Floats, viewing: Viewing = D50) -> Floats:
    """Weights (bands, 3) for rising multiples of 10 nm: `spectra @ weights` is XYZ on 0-100.

    The weights beyond the measured range go to the end bands, so the sum is always the white.
    """
    nearest_band = np.abs(TABLE_WAVELENGTHS[:, None] - wavelengths).argmin(axis=1)
    weights = np.zeros((len(wavelengths), 3))
    np.add.at(weights, nearest_band, _table(viewing))
    return weights


def white_point(viewing: Viewing = D50) -> Floats:
    """XYZ of the perfect diffuser, with Y = 100."""
    white: Floats = _table(viewing).sum(axis=0)
    return white
