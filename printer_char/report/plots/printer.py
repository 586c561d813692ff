"""Pictures of the printer: tone value increase, gamut slices and a plane's separations."""

import math
from typing import NamedTuple

import numpy as np

from printer_char.model.model import Model
from printer_char.rendering.gamut import Gamut
from printer_char.report.figures.gamuts import Gamuts
from printer_char.report.figures.printer import TONE_VALUES, PrinterFigures
from printer_char.report.plots.drawing import (
    BLUE,
    GREEN,
    INK,
    ORANGE,
    RED,
    THIRD,
    Key,
    Picture,
    bitmap,
    drawing,
    line_color,
    screen_colors,
    trace,
)
from printer_char.separation.separate import separate

DARK_PLANE = 20  # The L* of Chen and Urban's Figure 3.
_HEADROOM = 2  # A plane nearer than this to the darkest L* is a speck.
_PLANE_PIXELS = 56


def tone_value_picture(printer: PrinterFigures) -> Picture:
    picture = Picture("Tone value increase", "Colorimetric for C, M, Y and K; SCTV for other inks.")
    with drawing(picture, "Nominal tone value, %", "Increase, %") as axes:
        for solid in printer["solids"]:
            if increase := solid["tone_value_increase"]:
                color = line_color(solid["lab"])
                trace(picture, axes, 100 * TONE_VALUES, increase, Key(solid["name"], color))
        axes.set_xlim(0, 100)
    return picture


def gamut_picture(printer: PrinterFigures, gamut: Gamut) -> Picture:
    picture = Picture("Gamut slices")
    levels = np.linspace(printer["darkest"], printer["lightest"], 6)[1:-1]
    with drawing(picture, "a*", "b*") as axes:
        for level, color in zip(5 * np.round(levels / 5), (INK, BLUE, GREEN, ORANGE), strict=True):
            a, b = gamut.slice(level).T
            trace(picture, axes, a, b, Key(f"L* {level:g}", color))
        axes.set_aspect("equal", "datalim")
    return picture


def gamut_pair_pictures(gamuts: Gamuts, names: tuple[str, str]) -> list[Picture]:
    """Slices through the shadows, the mid-tones and the highlights."""
    lightness = gamuts.reference.center[0] + gamuts.reference.triangles[..., 0]
    keys = Key(names[0], BLUE), Key(names[1], RED, "dashed")
    pictures = []
    for level in 5 * np.round(np.linspace(lightness.min(), lightness.max(), 5)[1:-1] / 5):
        picture = Picture(f"L* {level:g}")
        with drawing(picture, "a*", "b*", THIRD) as axes:
            for gamut, key in zip((gamuts.sheet, gamuts.reference), keys, strict=True):
                a, b = gamut.slice(level).T
                trace(picture, axes, a, b, key)
            axes.set_aspect("equal", "datalim")
        pictures.append(picture)
    return pictures


class Plane(NamedTuple):
    lightness: float
    reach: float  # a* and b* run from minus this to this.
    outline: str  # Of the gamut: the points of an SVG polygon, in a* and minus b*.
    pictures: list[Picture]  # The colors reached, then each channel.


def plane_separations(model: Model, printer: PrinterFigures, gamut: Gamut) -> Plane:
    """Smooth channels mean gradients without bands. Colors out of gamut are mapped into it."""
    lightness = max(DARK_PLANE, 5 * math.ceil((printer["darkest"] + _HEADROOM) / 5))
    outline = gamut.slice(lightness)
    reach = 5 * math.ceil(max(1, 1.05 * np.abs(outline).max(initial=0) / 5))
    centers = reach * np.linspace(-1, 1, 2 * _PLANE_PIXELS + 1)[1::2]
    a, b = np.meshgrid(centers, centers)
    lab = np.c_[np.full(a.size, lightness), a.ravel(), b.ravel()]
    found = separate(model, lab, ink_limit=printer["ink_limit"])
    tonals = (found.tonals / model.device.scale).T.reshape(-1, *a.shape, 1)
    greys = np.repeat(tonals if model.device.additive else 1 - tonals, 3, axis=-1)
    pictures = [
        bitmap("Color reached", screen_colors(found.lab).reshape(*a.shape, 3)),
        *map(bitmap, model.profile.channels, greys),
    ]
    points = " ".join(f"{a:.1f},{-b:.1f}" for a, b in outline)
    return Plane(lightness, reach, points, pictures)
