"""How full a recipe makes a 3D printer's voxel, by the amounts that its model has learned."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.difference import delta_e00
from printer_char.model.ensemble import Ensemble
from printer_char.model.networks.anchored import tone_curves

_TONALS = np.linspace(0, 1, 129)
_TRIALS = 300
_SAME_COLOR = 1.5  # In dE00, as the median of the trials.


@dataclass(frozen=True, eq=False)
class Voxel:
    """Tonals are (channels, n) on 0-1."""

    amounts: Floats  # (channels, steps) the share of the voxel that each takes at `_TONALS`.

    @classmethod
    def of(cls, ensemble: Ensemble) -> Self | None:
        """None unless an overfull recipe prints as a full one with the same shares does."""
        params = ensemble.params
        if "amount_curves" not in params:
            return None
        curves = tone_curves(np, params["amount_curves"], np.tile(_TONALS, (ensemble.channels, 1)))
        voxel = cls((np.exp(params["log_volumes"]) * curves).mean(axis=0))
        trials = np.random.default_rng(0).random((ensemble.channels, _TRIALS))
        trials = trials[:, voxel.overfill(trials)[0] > 0]
        errors = delta_e00(ensemble.lab(trials.T), ensemble.lab(voxel.fitted(trials).T))
        return voxel if len(errors) and np.median(errors) < _SAME_COLOR else None

    def with_filler(self, share: float) -> Self:
        """One that is full when only that share is left for the white filler."""
        return type(self)(self.amounts / (1 - share))

    def _at(self, tonals: Floats, table: Floats) -> Floats:
        return np.array([np.interp(t, _TONALS, row) for t, row in zip(tonals, table, strict=True)])

    def overfill(self, tonals: Floats) -> tuple[Floats, Floats]:
        """(n,) by how much the amounts exceed the voxel, and (channels, n) the slopes of that."""
        excess = (self._at(tonals, self.amounts).sum(axis=0) - 1).clip(0)
        return excess, self._at(tonals, np.gradient(self.amounts, _TONALS, axis=1)) * (excess > 0)

    def fitted(self, tonals: Floats) -> Floats:
        """The tonals with the same shares that do not overfill it."""
        amounts = self._at(tonals, self.amounts)
        amounts /= np.maximum(amounts.sum(axis=0), 1)
        return np.array(
            [np.interp(*row, _TONALS) for row in zip(amounts, self.amounts, strict=True)]
        )
