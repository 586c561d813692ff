"""Channels that are shares of one whole, as a filament mixer's are."""

from dataclasses import dataclass

import numpy as np

from printer_char.arrays import Bools, Floats
from printer_char.measurements.patches import Device

_ROUNDING = 0.005  # Of each share, where shares are whole percents: 33 + 33 + 33 is a whole.
_NEARLY_FULL = 0.9
_LEAST_FULL_BLENDS = 3


@dataclass(frozen=True)
class Mixture:
    """Tonals on 0-1 that sum to `total` if `exact`, and otherwise never exceed it.

    Tonals are (..., channels) throughout.

    >>> Mixture(1.0, exact=True).project(np.array([[0.75, 0.75, 0.0]]))
    array([[0.5, 0.5, 0. ]])
    """

    total: float = 1.0
    exact: bool = True

    def __str__(self) -> str:
        return f"the channels sum to {'' if self.exact else 'at most '}{100 * self.total:g} %"

    def holds(self, tonals: Floats) -> Bools:
        """(...,) true for the tonals that keep to it, but for rounding."""
        excess = tonals.sum(axis=-1) - self.total
        return np.asarray((np.abs(excess) if self.exact else excess) <= _slack(tonals))

    def project(self, tonals: Floats) -> Floats:
        """The nearest tonals that keep to it: the same amount is taken from every channel."""
        # The sum falls along straight lines, between the amounts where a channel fills or empties.
        bends = np.sort(np.concatenate([tonals - 1, tonals], axis=-1), axis=-1)
        sums = (tonals[..., None, :] - bends[..., None]).clip(0, 1).sum(axis=-1)
        last = (sums > self.total).sum(axis=-1, keepdims=True).clip(1) - 1
        low, high = (np.take_along_axis(bends, last + side, -1) for side in (0, 1))
        over, under = (np.take_along_axis(sums, last + side, -1) for side in (0, 1))
        taken = low + (high - low) * (over - self.total) / np.maximum(over - under, 1e-12)
        projected: Floats = (tonals - (taken if self.exact else taken.clip(0))).clip(0, 1)
        return projected

    def draw(
        self, rng: np.random.Generator, shape: tuple[int, ...], *, faces: bool = False
    ) -> Floats:
        """Uniform tonals of that shape or, with `faces`, ones that often lack some channels."""
        *rows, channels = shape
        parts = channels if self.exact else channels + 1  # One more for what fills the rest.
        shares = rng.exponential(size=(*rows, parts))
        if faces:
            luck = rng.random(shares.shape)
            shares *= (luck > 0.4) | (luck == luck.max(axis=-1, keepdims=True))
        tonals = (self.total * shares / shares.sum(axis=-1, keepdims=True))[..., :channels]
        return (self.project(tonals) if self.total > 1 else tonals).astype(np.float32)

    def step(self, tonals: Floats, channel: int, size: float) -> tuple[Floats, Floats]:
        """Two tonals beside each given one, of which the second has `size` more of `channel`.

        It takes the place of equal parts of the others if `exact`, and otherwise of the filler.
        """
        own = np.eye(tonals.shape[-1], dtype=tonals.dtype)[channel]
        others = (1 - own) / (len(own) - 1) if self.exact else 0 * own
        kept = tonals * (1 - size / min(self.total, 1))
        if self.exact and self.total > 1:
            kept += size * (self.total - 1) / len(own)
        return kept + size * others, kept + size * own


def _slack(tonals: Floats) -> float:
    return _ROUNDING * int(tonals.shape[-1]) + 1e-6


def find_mixture(device: Device, tonals: Floats) -> Mixture | None:
    """The mixture that a chart's tonals (n, channels) on 0-1 keep to, if any.

    Sums that only stay under a total are a mixture if it is 100 % and blends come up to it.
    Any other such total, and any that the chart declares, is an ink limit.
    """
    sums = tonals.sum(axis=1)
    slack = _slack(tonals)
    blends = (tonals > 0).sum(axis=1) > 1
    if device.additive or not blends.any():
        return None
    usual = float(np.median(sums))
    total = 1.0 if abs(usual - 1) <= slack else round(usual, 3)
    if (exact := Mixture(total, exact=True)).holds(tonals).all():
        return exact
    capped = Mixture(1.0, exact=False)
    full_blends = len(np.unique(tonals[blends & (sums > _NEARLY_FULL)], axis=0))
    if device.ink_limit is None and full_blends >= _LEAST_FULL_BLENDS:
        return capped if capped.holds(tonals).all() else None
    return None
