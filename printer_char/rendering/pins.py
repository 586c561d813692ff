"""Bending a table a little, so that it gives certain recipes exactly between its nodes."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from printer_char.arrays import Floats

_ROUNDS = 6


class Pins(NamedTuple):
    lab: Floats  # (n, 3)
    least: Floats  # (channels, n) what each channel must reach there, or minus infinity.
    most: Floats  # (channels, n) what it may not pass, or infinity.
    width: float  # Of the bend, in nodes.

    @property
    def absences(self) -> "Pins":
        """Only those that keep an ink out."""
        absent = np.isneginf(self.least)
        return self._replace(
            least=np.full_like(self.least, -np.inf), most=np.where(absent, self.most, np.inf)
        )


def pinned(table: Floats, places: Floats, pins: Pins) -> Floats:
    """A table (channels, *nodes) that keeps to the pins, which lie at `places` (3, n), in nodes."""
    nearest = tuple(places.round().astype(int))

    def spread(values: Floats) -> Floats:
        sums = np.zeros(table.shape[1:])
        np.add.at(sums, nearest, values)
        return np.asarray(ndimage.gaussian_filter(sums, pins.width))

    def sample(field: Floats) -> Floats:
        return np.asarray(ndimage.map_coordinates(field, places, order=1, mode="nearest"))

    table = table.copy()
    for channel, least, most in zip(table, pins.least, pins.most, strict=True):
        crowding = sample(spread(np.ones(len(least))))
        for _ in range(_ROUNDS):
            values = sample(channel)
            channel += spread((values.clip(least, most) - values) / crowding)
    return table
