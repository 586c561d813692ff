"""A chart as the networks see it."""

from dataclasses import dataclass

import numpy as np

from printer_char.arrays import Floats, Ints
from printer_char.colorimetry.cielab import lab_to_xyz
from printer_char.colorimetry.weights import tristimulus_weights, white_point
from printer_char.measurements.patches import Patches
from printer_char.model.ensemble import Ensemble
from printer_char.model.networks.layers import Params


@dataclass(frozen=True, eq=False)
class Targets:
    patches: Patches
    folds: Ints
    bands: Floats  # (n, bands): spectra, or XYZ over the white's.
    weights: Floats  # (bands, 3)

    @classmethod
    def of(cls, patches: Patches, folds: Ints) -> "Targets":
        if patches.spectra is None or patches.wavelengths is None:
            white = white_point(patches.viewing)
            return cls(patches, folds, lab_to_xyz(patches.lab, white) / white, np.diag(white))
        weights = tristimulus_weights(patches.wavelengths, patches.viewing)
        return cls(patches, folds, patches.spectra, weights)

    @property
    def has_alpha(self) -> bool:
        return self.patches.alpha is not None and bool(np.isfinite(self.patches.alpha).any())

    @property
    def _ceiling(self) -> Floats:
        """Little reflects more than the substrate, or than white if the chart has no substrate."""
        ink = np.abs(self.patches.tonals - self.patches.device.additive).sum(axis=1)
        brightest = self.bands.max(axis=0).clip(0 if ink.min() < 0.05 else 1)
        ceiling: Floats = 1.05 * brightest + 0.02
        return ceiling

    def ensemble(self, network: str, params: Params) -> Ensemble:
        arrays = {name: np.asarray(value, np.float32) for name, value in params.items()}
        channels = self.patches.tonals.shape[1]
        return Ensemble(network, channels, arrays, self.weights, self._ceiling, self.has_alpha)
