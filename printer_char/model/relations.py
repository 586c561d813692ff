"""A profile's monotonic relations, in the form that the losses and the audit measure."""

from dataclasses import dataclass

import numpy as np

from printer_char.arrays import Floats, Namespace, Tensor
from printer_char.colorimetry.cielab import lightness
from printer_char.measurements.mixtures import Mixture
from printer_char.printer.profile import Relation, ResolvedProfile


def band_lightness(xp: Namespace, weights: Floats, bands: Tensor) -> Tensor:
    """L* of bands (..., bands, n)."""
    luminance = (weights[:, 1:2].T / weights[:, 1].sum()).astype(np.float32)
    return lightness(xp.matmul(luminance, bands)[..., 0, :], xp)


@dataclass(frozen=True, eq=False)
class Monotonic:
    """A relation on one model's channels and bands."""

    relation: Relation
    channel: int
    weights: Floats  # (bands, 3)
    in_range: Floats  # (bands,): averages the relation's bands.
    mixture: Mixture | None = None  # What the tonals must keep to.

    @property
    def span(self) -> float:
        """The full range of the quantity."""
        return 100.0 if self.relation.quantity == "lightness" else 1.0

    def falling(self, xp: Namespace, bands: Tensor, alpha: Tensor) -> Tensor:
        """The quantity, with the sign that makes it fall, of bands (..., bands, n) and alpha."""
        if self.relation.quantity == "lightness":
            value = band_lightness(xp, self.weights, bands)
        elif self.relation.quantity == "alpha":
            value = alpha
        else:
            value = xp.matmul(self.in_range[None], bands)[..., 0, :]
        return value if self.relation.direction == "falls" else -value


def monotonics(
    profile: ResolvedProfile,
    weights: Floats,
    wavelengths: Floats | None,
    mixture: Mixture | None = None,
) -> list[Monotonic]:
    def in_range(relation: Relation) -> Floats:
        inside = np.ones(len(weights), np.float32)
        if wavelengths is not None:
            inside *= relation.covers(wavelengths)
        inside /= inside.sum()
        return inside

    return [
        Monotonic(r, profile.channels.index(r.channel), weights, in_range(r), mixture)
        for r in profile.relations
    ]
