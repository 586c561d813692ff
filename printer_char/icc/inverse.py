"""The tables from color to device values."""

from dataclasses import replace

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.difference import delta_e00
from printer_char.icc.channels import ProfileChannels
from printer_char.icc.grids import Grid
from printer_char.rendering.black_point import with_black_at
from printer_char.rendering.destination import Destination
from printer_char.rendering.intents import INTENTS, PROFILE_COLORIMETRIC, Intent
from printer_char.rendering.pins import pinned
from printer_char.rendering.source import ADOBE_RGB, SRGB, RgbSpace
from printer_char.separation.inversion import Smoothing
from printer_char.separation.samples import surface_tonals

_SURFACE_SAMPLES = 8000
_CLOSE_NODES = 45  # So many would follow every ripple, and can be smoothed more at no cost.
_FOR_CLOSE_NODES = Smoothing(width=1.2, pull=150, rounds=2, loyalty=0.15, width_outside=0.65)
_GAMUT_TOLERANCE = 1  # In dE00: a color missed by less is in gamut.
_GAMUT_RANGE = 64  # The largest miss that the gamut tag tells apart.


def _table(
    destination: Destination, intent: Intent, sources: list[RgbSpace], grid: Grid, black: float = 0
) -> Floats:
    """It suits the first source, and keeps the others' inks clean. Its black is at that L*."""
    lab = with_black_at(grid.points().astype(float), black, 0)
    table = intent.table(destination, sources[0], lab, grid.shape)
    is_grey = ~grid.points()[:, 1:].any(axis=1).reshape(grid.shape)
    for source in sources[::-1]:
        if pins := intent.pins(destination, source):
            pins = pins if source is sources[0] else pins.absences
            bent = pinned(table, grid.places(with_black_at(pins.lab, 0, black)), pins)
            table = np.where(is_grey, table, bent)
    return intent.with_true_ends(destination, table, lab)


def colorimetric_tags(channels: ProfileChannels, nodes: int) -> dict[bytes, bytes]:
    destination = channels.destination
    press = destination.inversion.press
    space = destination.inversion.space
    grid = Grid.of_lab(press.relative_lab(surface_tonals(space, _SURFACE_SAMPLES)), nodes)
    intent = PROFILE_COLORIMETRIC
    if nodes >= _CLOSE_NODES:
        intent = replace(intent, smoothing=_FOR_CLOSE_NODES)
    table = _table(destination, intent, [ADOBE_RGB], grid)

    printed = press.rough.relative_lab(space.confine(table.reshape(len(table), -1)).T)
    misses = delta_e00(grid.points(), printed)[:, None] / _GAMUT_RANGE
    outside = (np.arange(_GAMUT_RANGE + 1) - _GAMUT_TOLERANCE) / _GAMUT_RANGE
    return {b"B2A1": channels.tag(grid, table), b"gamt": grid.tag(misses, outside[None])}


def mapped_tags(
    channels: ProfileChannels, nodes: int, source: RgbSpace | None, perceptual_black: float
) -> dict[bytes, bytes]:
    """With no source named, photographs may be as wide as Adobe RGB, and graphics are in sRGB."""
    for_photographs = [source or ADOBE_RGB]
    for_graphics = [source] if source else [SRGB, ADOBE_RGB]
    grid = Grid.of_lab(for_photographs[0].surface(), nodes, perceptual_black)

    def tag(intent: str, sources: list[RgbSpace]) -> bytes:
        table = _table(channels.destination, INTENTS[intent], sources, grid, perceptual_black)
        return channels.tag(grid, table)

    return {b"B2A0": tag("perceptual", for_photographs), b"B2A2": tag("saturation", for_graphics)}
