"""Pictures of the printer: tone value increase, gamut slices and a plane's separations."""

import math
from typing import NamedTuple

import numpy as np

from printer_char.model.model import Model
from printer_char.rendering.gamut import Gamut
from printer_char.report.figures import Printer
from printer_char.report.plotting import (
    BLUE,
    GREEN,
    INK,
    ORANGE,
    Key,
    Picture,
    bitmap,
    css_color,
    drawing,
    screen_colors,
    trace,
)
from printer_char.report.printer import TONE_VALUES
from printer_char.separation.separate import separate

DARK_PLANE = 20  # The L* of Chen and Urban's Figure 3.
_HEADROOM = 2  # A plane nearer than this to the darkest L* is a speck.
_PLANE_PIXELS = 56
_LIGHTEST_LINE = 78  # In L*, so that yellow shows on white.


def tone_value_picture(printer: Printer) -> Picture:
    picture = Picture("Tone value increase", "By the Murray-Davies formula on X, Y or Z.")
    with drawing(picture, "Nominal tone value, %", "Increase, %") as axes:
        for solid in printer["solids"]:
            if increase := solid["tone_value_increase"]:
                color = css_color([min(solid["lab"][0], _LIGHTEST_LINE), *solid["lab"][1:]])
                trace(picture, axes, 100 * TONE_VALUES, increase, Key(solid["name"], color))
        axes.set_xlim(0, 100)
    return picture


def gamut_picture(printer: Printer, gamut: Gamut) -> Picture:
    picture = Picture("Gamut slices")
    levels = np.linspace(printer["darkest"], printer["lightest"], 6)[1:-1]
    with drawing(picture, "a*", "b*") as axes:
        for level, color in zip(5 * np.round(levels / 5), (INK, BLUE, GREEN, ORANGE), strict=True):
            a, b = gamut.slice(level).T
            trace(picture, axes, a, b, Key(f"L* {level:g}", color))
        axes.set_aspect("equal", "datalim")
    return picture


class Plane(NamedTuple):
    lightness: float
    reach: float  # a* and b* run from minus this to this.
    outline: str  # Of the gamut: the points of an SVG polygon, in a* and minus b*.
    pictures: list[Picture]  # The colors reached, then each channel.


def plane_separations(model: Model, printer: Printer, gamut: Gamut) -> Plane:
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
