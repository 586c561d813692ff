"""Carrying a reference over to another paper, as ISO 15339 does."""

from dataclasses import dataclass, replace

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.cielab import PCS_WHITE, lab_to_xyz, xyz_to_lab
from printer_char.errors import InputError
from printer_char.measurements.comparison import Comparison
from printer_char.measurements.patches import Patches
from printer_char.model.model import Model
from printer_char.references.ramps import Ramp
from printer_char.references.reference import Reference


@dataclass(frozen=True, eq=False)
class OnOtherPaper(Reference):
    """X, Y and Z are each scaled so that the paper becomes the new one, and the darkest stays."""

    original: Reference
    new_paper: Floats  # (3,) Lab.

    @property
    def model(self) -> Model | None:
        return self.original.model

    def _carried(self, lab: Floats) -> Floats:
        darkest = lab_to_xyz(self.patches.lab, PCS_WHITE).min(axis=0)
        old, new = (lab_to_xyz(p, PCS_WHITE) for p in (self.original.paper, self.new_paper))
        xyz = darkest + (lab_to_xyz(lab, PCS_WHITE) - darkest) * (new - darkest) / (old - darkest)
        return np.asarray(xyz_to_lab(xyz, PCS_WHITE))

    def beside(self, sheet: Patches) -> Comparison:
        aims = self.original.beside(sheet).predicted
        carried = replace(aims, lab=self._carried(aims.lab), wavelengths=None, spectra=None)
        return Comparison(sheet, carried)

    def ramp(self, channel: int) -> Ramp | None:
        ramp = self.original.ramp(channel)
        return ramp and replace(ramp, lab=self._carried(ramp.lab))


def on_paper_of(printer: Reference, reference: Reference) -> Reference:
    """The reference as it would look on the printer's paper."""
    for side, called in ((printer, "the sheet"), (reference, "the reference")):
        if np.isnan(side.paper).any():
            raise InputError(f"`adapt_paper` needs an unprinted patch, and {called} has none")
    if np.ptp(reference.patches.lab[:, 0]) == 0:
        raise InputError("`adapt_paper` needs a printed patch, and the reference has none")
    return OnOtherPaper(reference.kind, reference.name, reference.patches, reference, printer.paper)
