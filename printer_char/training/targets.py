"""A chart as the networks see it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from printer_char.arrays import Bools, Floats, Ints
from printer_char.colorimetry.cielab import lab_to_xyz, xyz_to_lab
from printer_char.colorimetry.difference import de00_metric
from printer_char.colorimetry.weights import tristimulus_weights, white_point
from printer_char.measurements.mixtures import Mixture
from printer_char.measurements.patches import Patches
from printer_char.measurements.splits import NO_FOLD
from printer_char.model.audit import audit_ensemble
from printer_char.model.ensemble import Ensemble
from printer_char.model.networks.layers import Params
from printer_char.model.record import Audit
from printer_char.model.relations import Monotonic
from printer_char.threads import computed_once


@dataclass(frozen=True, eq=False)
class Targets:
    patches: Patches
    folds: Ints
    bands: Floats  # (n, bands): spectra, or XYZ over the white's.
    weights: Floats  # (bands, 3)
    mixture: Mixture | None
    used: Bools  # (n,): false for the patches that a run leaves out.

    @classmethod
    def of(cls, patches: Patches, folds: Ints, mixture: Mixture | None = None) -> "Targets":
        if patches.spectra is None or patches.wavelengths is None:
            white = white_point(patches.viewing)
            bands: Floats = lab_to_xyz(patches.lab, white) / white
            weights = np.diag(white)
        else:
            bands = patches.spectra
            weights = tristimulus_weights(patches.wavelengths, patches.viewing)
        return cls(patches, folds, bands, weights, mixture, np.ones(len(patches), bool))

    @property
    def channels(self) -> int:
        return len(self.patches.device.channels)

    @computed_once
    def metric(self) -> Floats:
        """(n, 3, 3) that of dE00 at each reading."""
        return de00_metric(self.patches.lab).astype(np.float32)

    @property
    def judged(self) -> Bools:
        """(n,) the patches in use that have a fold."""
        return np.asarray(self.used & (self.folds != NO_FOLD))

    @property
    def has_alpha(self) -> bool:
        return self.patches.alpha is not None and bool(np.isfinite(self.patches.alpha).any())

    @property
    def ceiling(self) -> Floats:
        """Little reflects more than the substrate, or than white if the chart has no substrate."""
        ink = np.abs(self.patches.tonals - self.patches.device.additive).sum(axis=1)
        brightest = self.bands.max(axis=0).clip(0 if ink.min() < 0.05 else 1)
        ceiling: Floats = 1.05 * brightest + 0.02
        return ceiling

    def ensemble(self, network: str, params: Params) -> Ensemble:
        arrays = {name: np.asarray(value, np.float32) for name, value in params.items()}
        return Ensemble(network, self.channels, arrays, self.weights, self.ceiling, self.has_alpha)

    def audit(self, ensemble: Ensemble, relations: Sequence[Monotonic], samples: int) -> Audit:
        scale = self.patches.device.scale
        return audit_ensemble(ensemble, relations, scale, samples, mixture=self.mixture)

    def with_bands(self, bands: Floats) -> "Targets":
        """The same patches with other readings."""
        lab = xyz_to_lab(bands @ self.weights, self.weights.sum(axis=0))
        spectra = None if self.patches.spectra is None else bands
        return replace(self, patches=replace(self.patches, lab=lab, spectra=spectra), bands=bands)

    def imagined(self, tonals: Floats, bands: Floats, alpha: Floats | None) -> "Targets":
        """A chart that was never printed, on all of which every member may train."""
        count = len(tonals)
        patches = replace(
            self.patches, ids=("",) * count, names=None, places=None, tonals=tonals, alpha=alpha
        )
        unfolded = replace(self, folds=np.full(count, NO_FOLD), used=np.ones(count, bool))
        return replace(unfolded, patches=patches).with_bands(bands)

    def predicted(self, ensemble: Ensemble, tonals: Floats) -> "Targets":
        bands, alpha = ensemble.respond(tonals)
        return self.imagined(tonals, bands, alpha if self.has_alpha else None)

    def regrouped(self, members: int) -> "Targets":
        """With the folds merged so that one of that many members is blind to each."""
        folds = np.where(self.folds == NO_FOLD, NO_FOLD, self.folds % members)
        return replace(self, folds=folds) if members > 1 else self
