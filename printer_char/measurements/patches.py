"""A measured chart, in the units that the rest of the package works in."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from printer_char.arrays import Bools, Floats, Ints
from printer_char.colorimetry.weights import D50, Viewing
from printer_char.formats.channels import Device as Device


@dataclass(frozen=True)
class Source:
    """A file that patches were read from."""

    name: str
    sha256: str
    created: str | None = None  # When it was measured, in ISO 8601, if it says so plainly.


@dataclass(frozen=True, eq=False)
class Patches:
    """The readings of `n` patches of a printer with `m` channels. `len` gives `n`."""

    device: Device
    ids: tuple[str, ...]
    tonals: Floats  # (n, m) on 0-1.
    lab: Floats  # (n, 3) under `viewing`; from the spectra where there are any.
    names: tuple[str, ...] | None = None
    wavelengths: Floats | None = None  # (bands,) in nm: rising multiples of 10.
    spectra: Floats | None = None  # (n, bands) reflectance factors, unclipped.
    alpha: Floats | None = None  # (n,) from 0 clear to 1 opaque; NaN where not measured.
    condition: str | None = None  # M0 to M3, where declared.
    viewing: Viewing = D50
    sources: tuple[Source, ...] = ()
    decisions: tuple[str, ...] = ()  # What the reader decided, such as each scale.
    warnings: tuple[str, ...] = ()
    calibration: str | None = None  # The instrument's standard: XRGA, GMDI or XRDI.
    instrument: str | None = None  # In the file's words.
    scale_is_guessed: bool = (
        False  # Nothing stated the device's scale, so a model's may correct it.
    )
    places: tuple[str, ...] | None = None  # On the sheet, such as A12, where the file says.

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: Ints | Bools) -> Self:
        """The patches that an index or a mask selects."""
        index = np.arange(len(self))[rows]
        return replace(
            self,
            ids=tuple(self.ids[row] for row in index),
            names=None if self.names is None else tuple(self.names[row] for row in index),
            places=self.places and tuple(self.places[row] for row in index),
            tonals=self.tonals[index],
            lab=self.lab[index],
            spectra=None if self.spectra is None else self.spectra[index],
            alpha=None if self.alpha is None else self.alpha[index],
        )

    @property
    def recipes(self) -> Ints:
        """(n,) labels counted from 0, which repeats of the same tonals share."""
        return np.unique(self.tonals.round(6), axis=0, return_inverse=True)[1].reshape(-1)

    @property
    def recipe_count(self) -> int:
        return int(self.recipes.max()) + 1

    @property
    def is_substrate(self) -> Bools:
        """(n,) true for unprinted patches."""
        return np.asarray((self.tonals == self.device.additive).all(axis=1))

    @property
    def is_primary(self) -> Bools:
        """(n,) true for Neugebauer primaries: every channel is empty or full."""
        return np.asarray((np.abs(self.tonals - self.tonals.round()) < 1e-6).all(axis=1))
