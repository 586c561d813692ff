"""The model as a separation sees it. Tonals are (channels, n) on 0-1."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.cielab import lab_to_xyz, xyz_to_lab
from printer_char.model.ensemble import Ensemble, Response
from printer_char.model.model import Model
from printer_char.model.voxel import Voxel
from printer_char.separation.matching import colors_of_shares

_CALL_BYTES = 61_200  # For each unit of a layer. Shorter calls queue for the interpreter lock.
_MOST_CALL_ROWS = 6144
_MOST_WHITE_CHROMA = 20


def blank_tonals(model: Model) -> Floats:
    """(channels,) the recipe for white: no ink or, where materials are mixed, the lightest one."""
    count = model.ensemble.channels
    if model.mixture and model.mixture.exact:
        solids = model.mixture.project(model.mixture.total * np.eye(count))
        return np.asarray(solids[model.ensemble.lab(solids)[:, 0].argmax()])
    return np.full(count, float(model.device.additive))


@dataclass(frozen=True, eq=False)
class Press:
    """From tonals to the values that are matched: see `matching`."""

    ensemble: Ensemble
    substrate: Floats  # (3,) its XYZ.
    voxel: Voxel | None = None
    alpha_weight: float = 0  # What alpha's whole range counts in L*. With 0 it is not matched.
    spectral: bool = False  # Match the bands rather than their color.

    @classmethod
    def of(cls, model: Model) -> Self:
        bands = model.ensemble.respond(blank_tonals(model)[None]).bands[0]
        white = model.ensemble.white
        substrate = bands @ model.ensemble.weights
        if model.mixture and np.hypot(*xyz_to_lab(substrate, white)[1:]) > _MOST_WHITE_CHROMA:
            substrate = white * substrate[1] / white[1]  # No material is white.
        voxel = None if model.mixture else Voxel.of(model.ensemble)
        return cls(model.ensemble.served, substrate, voxel)

    @property
    def rough(self) -> Self:
        """With one member standing in for an ensemble that was not distilled."""
        if self.ensemble.members == 1:
            return self
        return replace(self, ensemble=self.ensemble.member(0))

    def in_double_precision(self) -> Self:
        return replace(self, ensemble=self.ensemble.in_double_precision())

    def respond(self, tonals: Floats) -> Response:
        """For any number of tonals, on the calling thread."""
        ensemble = self.ensemble
        size = _CALL_BYTES // ensemble.precision.itemsize // ensemble.members + 1
        size = min(size, _MOST_CALL_ROWS)
        bands = np.empty((len(ensemble.weights), tonals.shape[1]), ensemble.precision)
        alpha = np.empty(tonals.shape[1])
        for start in range(0, len(alpha), size):
            rows = slice(start, start + size)
            bands.T[rows], alpha[rows] = ensemble.respond_block(tonals.T[rows])
        return Response(bands.T, alpha)

    def colors_of_lab(self, lab: Floats) -> Floats:
        """(3, n) for absolute Lab (n, 3)."""
        return colors_of_shares(lab_to_xyz(lab, self.ensemble.white) / self.substrate)

    def relative_lab_of(self, bands: Floats) -> Floats:
        """(n, 3) Lab relative to the substrate."""
        return np.asarray(xyz_to_lab(bands @ self.ensemble.weights, self.substrate))

    def relative_lab(self, tonals: Floats) -> Floats:
        """The same for tonals (n, channels), on several threads."""
        return self.relative_lab_of(self.ensemble.respond(tonals).bands)

    def absolute_lab(self, relative: Floats) -> Floats:
        """(n, 3) for Lab relative to the substrate."""
        return np.asarray(xyz_to_lab(lab_to_xyz(relative, self.substrate), self.ensemble.white))

    def with_alpha(self, values: Floats, alpha: Floats | None) -> Floats:
        if alpha is None or not self.alpha_weight:
            return values
        return np.vstack([values, self.alpha_weight * alpha])

    def values_of(self, bands: Floats, alpha: Floats | None) -> Floats:
        """(k, n) for bands (n, bands)."""
        if self.spectral:  # So that a distance is the root-mean-square error in percent.
            return self.with_alpha(bands.T * (100 / np.sqrt(bands.shape[1])), alpha)
        to_shares = (self.ensemble.weights / self.substrate).astype(bands.dtype)
        return self.with_alpha(colors_of_shares(bands @ to_shares), alpha)

    def values(self, tonals: Floats) -> Floats:
        """(k, n), on the calling thread."""
        return self.values_of(*self.respond(tonals))

    def values_at_once(self, tonals: Floats) -> Floats:
        """`values`, on several threads."""
        return self.values_of(*self.ensemble.respond(tonals.T))
