"""Spectra at any spacing from 1 to 20 nm, brought to multiples of 10 nm."""

import numpy as np

from printer_char.arrays import Floats
from printer_char.errors import InputError
from printer_char.formats import limits
from printer_char.formats.table import Table

_WIDEST_STEP = 20
_LEAST_RANGE = (420, 680)


def exact_wavelengths(named: Floats, table: Table) -> Floats:
    """Argyll rounds the names of its 3.33 nm bands. An even grid that rounds to them is exact."""
    limits.check(len(named), limits.BANDS, "bands", table.source)
    even = np.linspace(named[0], named[-1], len(named))
    return even if np.array_equal(even.round(), named) else named


def _check(wavelengths: Floats, source: str) -> None:
    steps = np.diff(wavelengths)
    if (steps == 0).any():
        raise InputError(f"{source}: {wavelengths[steps.argmin()]:g} nm has two columns")
    if wavelengths[0] > _LEAST_RANGE[0] or wavelengths[-1] < _LEAST_RANGE[1]:
        raise InputError(
            f"{source}: the spectra cover {wavelengths[0]:g}-{wavelengths[-1]:g} nm, "
            f"but color needs at least {_LEAST_RANGE[0]}-{_LEAST_RANGE[1]} nm"
        )
    if steps.max() > _WIDEST_STEP + 0.5:
        low, high = wavelengths[steps.argmax() :][:2]
        raise InputError(
            f"{source}: no band lies between {low:g} and {high:g} nm; "
            f"bands may be {_WIDEST_STEP} nm apart at most"
        )


def resampling(wavelengths: Floats, source: str) -> tuple[Floats, Floats]:
    """The multiples of 10 nm in the measured range, and the matrix that takes spectra there.

    It is Lagrange's cubic through the four nearest bands, so a measured band keeps its value.
    """
    order = np.argsort(wavelengths)
    rising = wavelengths[order]
    _check(rising, source)
    grid = np.arange(np.ceil(rising[0] / 10 - 1e-6), np.floor(rising[-1] / 10 + 1e-6) + 1) * 10
    nearest = (np.searchsorted(rising, grid) - 2).clip(0, len(rising) - 4)[:, None] + np.arange(4)
    matrix = np.zeros((len(rising), len(grid)))
    for own in range(4):
        node = rising[nearest[:, own, None]]
        others = rising[np.delete(nearest, own, axis=1)]
        weights = ((grid[:, None] - others) / (node - others)).prod(axis=1)
        matrix[order[nearest[:, own]], np.arange(len(grid))] = weights
    return grid, matrix
