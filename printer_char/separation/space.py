"""The tonals that a separation may use."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from printer_char.arrays import Bools, Floats
from printer_char.errors import InputError
from printer_char.formats.channels import ink_name
from printer_char.model.model import Model

_LEAST_OVERPRINT = 0.25  # Two inks were printed together if some patch has this much of both.
_ROUNDING = 1e-5  # Kept in hand, so that tonals rounded for output stay under the ink limit.
_DUST = 1e-3  # A quarter of a step in eight bits.


@dataclass(frozen=True, eq=False)
class InkSpace:
    """A box of tonals on 0-1, cut by a total, in which some pairs of inks may not mix."""

    low: Floats  # (channels,)
    high: Floats  # (channels,)
    apart: Bools  # (channels, channels) true for the pairs that may not mix.
    total: float
    exact: bool = False  # The tonals are shares, which must sum to the total.

    @property
    def free(self) -> Bools:
        """(channels,) true where the tonal can vary."""
        return self.high > self.low

    @property
    def ink_sets(self) -> Bools:
        """(sets, channels): the largest sets of inks that may all mix."""
        subsets = np.array(list(itertools.product([True, False], repeat=len(self.apart))))
        clashes = subsets @ self.apart
        return np.asarray(subsets[(clashes != subsets).all(axis=1)])

    def without(self, inks: Bools) -> Self:
        """With those channels held at their least, unless no other is free."""
        high = np.where(inks, self.low, self.high)
        return replace(self, high=high) if (high > self.low).any() else self

    def confine(
        self, tonals: Floats, low: Floats | None = None, high: Floats | None = None
    ) -> Floats:
        """Tonals (channels, n) clipped to the box, or to these bounds, then scaled to the total."""
        low = self.low[:, None] if low is None else low
        high = self.high[:, None] if high is None else high
        room = self.total - low.sum(axis=0)
        added = tonals.clip(low, high) - low
        added *= (room / np.maximum(added.sum(axis=0), 1e-12)).clip(0, 1)
        if self.exact:
            spare = high - low - added
            lacking = room - added.sum(axis=0)
            added += spare * (lacking / np.maximum(spare.sum(axis=0), 1e-12)).clip(0, 1)
        return np.asarray(low + added)

    def without_dust(self, tonals: Floats) -> Floats:
        """Tonals (channels, n) that are all but at a bound are put on it."""
        low = self.low[:, None]
        high = self.high[:, None]
        full = tonals > high - _DUST
        full &= np.where(full, high, low).sum(axis=0) <= self.total + 2 * _ROUNDING
        empty = (tonals < low + _DUST) & ~full
        return self.confine(tonals, np.where(full, high, low), np.where(empty, low, high))


def channel_values(model: Model, given: Mapping[str, float], parameter: str) -> dict[int, float]:
    """Tonals on 0-1 by channel index, for device values by column name, ink name or letter."""
    names = [name.upper() for name in model.device.channels]
    scale = model.device.scale
    inks = model.profile.channels
    values: dict[int, float] = {}
    for name, value in given.items():
        ink = name.lower() if name.lower() in inks else ink_name(name)
        if name.upper() not in names and ink not in inks:
            listed = " ".join(model.device.channels)
            raise InputError(f"{parameter} {name}: no such channel; the model has {listed}")
        index = names.index(name.upper()) if name.upper() in names else inks.index(ink)
        if index in values:
            raise InputError(f"{parameter} names {model.device.channels[index]} twice")
        if not 0 <= value <= scale:
            raise InputError(f"{parameter} {name}={value:g} is outside 0-{scale:g}")
        values[index] = value / scale
    return values


def _never_mixed(printed: Floats) -> Bools:
    """(channels, channels) true for the pairs of inks that no patch has together."""
    inked = printed >= _LEAST_OVERPRINT
    apart: Bools = ~(inked.T @ inked)
    np.fill_diagonal(apart, False)
    return apart


def _total(model: Model, ink_limit: float | None, low: Floats, high: Floats) -> float:
    if mixture := model.mixture:
        if ink_limit is not None and (mixture.exact or ink_limit > 100 * mixture.total):
            raise InputError(f"in this printer {mixture}; leave out `ink_limit`")
        if low.sum() > mixture.total or (mixture.exact and high.sum() < mixture.total):
            raise InputError(f"in this printer {mixture}, which `fix` and `max_ink` do not allow")
        if ink_limit is None:
            return mixture.total
    if ink_limit is None:
        return len(low) + 1.0
    if model.device.additive:
        raise InputError("an RGB printer's driver limits its ink; leave out `ink_limit`")
    if not 10 <= ink_limit < np.inf:
        raise InputError(f"`ink_limit={ink_limit:g}`: give a total in percent, such as 300")
    if 100 * low.sum() > ink_limit:
        raise InputError(
            f"`fix` asks for {100 * low.sum():.0f} % of ink, above the limit of {ink_limit:g} %; "
            "raise `ink_limit`"
        )
    return max(ink_limit / 100 - _ROUNDING, float(low.sum()))


def _box(
    model: Model, fix: Mapping[str, float], max_ink: Mapping[str, float]
) -> tuple[Floats, Floats]:
    channels = model.device.channels
    low = np.zeros(len(channels))
    high = np.ones(len(channels))
    if max_ink and model.device.additive:
        raise InputError("an RGB printer's driver limits its ink; leave out `max_ink`")
    for index, value in channel_values(model, max_ink, "`max_ink`").items():
        high[index] = value
    for index, value in channel_values(model, fix, "`fix`").items():
        if value > high[index]:
            raise InputError(f"`fix` puts {channels[index]} above its `max_ink`")
        low[index] = high[index] = value
    if (low == high).all():
        raise InputError("`fix` and `max_ink` leave no channel free")
    return low, high


def ink_space(
    model: Model,
    ink_limit: float | None = None,
    fix: Mapping[str, float] | None = None,
    max_ink: Mapping[str, float] | None = None,
    extrapolate: bool = False,
) -> InkSpace:
    """`ink_limit` is in percent, and None is no limit. `fix` and `max_ink` hold device values."""
    low, high = _box(model, fix or {}, max_ink or {})
    apart = _never_mixed(model.printed) & (not extrapolate and not model.device.additive)
    forced = low >= _LEAST_OVERPRINT
    if apart[forced][:, forced].any():
        raise InputError("`fix` mixes inks that the chart never did; `extrapolate=True` allows it")
    high = np.where(apart @ forced, low, high)
    apart &= np.outer(high > low, high > low)
    exact = bool(model.mixture and model.mixture.exact)
    return InkSpace(low, high, apart, _total(model, ink_limit, low, high), exact)
