"""What every kind of reference can tell, and the two kinds that need no file of their own."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from printer_char.arrays import Floats
from printer_char.formats.channels import named_inks
from printer_char.measurements.comparison import Comparison, pair_by_recipe
from printer_char.measurements.conforming import conform
from printer_char.measurements.patches import Device, Patches
from printer_char.model.accuracy import pair_up
from printer_char.model.model import Model
from printer_char.printer.inks import identify_inks
from printer_char.references.ramps import Ramp, coverage, measured_ramp

ReferenceKind = Literal["model", "measurements", "profile"]
CMY = ("cyan", "magenta", "yellow")
_RAMP = np.linspace(0, 1, 201)


def blank_patches(like: Patches, tonals: Floats) -> Patches:
    """Numbered patches of `like`'s printer, whose colors are still to be found."""
    return replace(
        like,
        ids=tuple(map(str, range(1, len(tonals) + 1))),
        names=None,
        places=None,
        tonals=tonals,
        lab=np.full((len(tonals), 3), np.nan),
        wavelengths=None,
        spectra=None,
        alpha=None,
    )


@dataclass(frozen=True, eq=False)
class Reference(ABC):
    """The colors that recipes should print: `load_reference` or `reference_of` makes one."""

    kind: ReferenceKind
    name: str | None
    patches: Patches  # Its own, which also give its channels, viewing and measurement condition.

    @abstractmethod
    def beside(self, sheet: Patches) -> Comparison:
        """Its color for each patch of a sheet that is in its terms; NaN where it has none."""

    @property
    def model(self) -> Model | None:
        return None

    @property
    def device(self) -> Device:
        return self.patches.device

    @property
    def inks(self) -> tuple[str, ...]:
        """What each channel prints alone. An RGB printer prints cyan where red is off."""
        if self.device.additive:
            return CMY
        if self.model:
            return self.model.profile.channels
        named = named_inks(self.device)
        return (
            named if all(named) and len(set(named)) == len(named) else identify_inks(self.patches)
        )

    @property
    def paper(self) -> Floats:
        """(3,) the substrate's Lab; NaN if it is unknown."""
        bare = np.zeros((1, len(self.device.channels)))
        return np.asarray(self.lab(coverage(self.device, bare))[0])

    def conform(self, sheet: Patches) -> Patches:
        """The sheet in its terms, or a refusal if it is of other inks, condition or viewing."""
        return conform(sheet, self.patches, "the model" if self.model else "the reference")

    def lab(self, tonals: Floats) -> Floats:
        """(n, 3) for tonals (n, channels) on 0-1; NaN where it has no color."""
        return self.beside(blank_patches(self.patches, tonals)).predicted.lab

    def ramp(self, channel: int) -> Ramp | None:
        alone = np.outer(_RAMP, np.eye(len(self.device.channels))[channel])
        lab = self.lab(coverage(self.device, alone))
        return Ramp(self.inks[channel], _RAMP, lab) if np.isfinite(lab).all() else None


@dataclass(frozen=True, eq=False)
class MeasuredReference(Reference):
    def beside(self, sheet: Patches) -> Comparison:
        return pair_by_recipe(sheet, self.patches)

    def ramp(self, channel: int) -> Ramp | None:
        return measured_ramp(self.patches, channel, self.inks[channel])


@dataclass(frozen=True, eq=False)
class ModelReference(Reference):
    trained: Model

    @property
    def model(self) -> Model:
        return self.trained

    def beside(self, sheet: Patches) -> Comparison:
        ensemble = self.model.ensemble
        answer = ensemble.respond(sheet.tonals)
        if self.model.mixture:
            answer.bands[~self.model.mixture.holds(sheet.tonals)] = np.nan
        return pair_up(sheet, self.patches, ensemble, answer)
