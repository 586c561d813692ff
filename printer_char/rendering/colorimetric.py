"""The colorimetric intents: a printable color prints as it is, and any other as the nearest."""

import numpy as np

from printer_char.arrays import Floats
from printer_char.rendering.black_point import with_black_at
from printer_char.rendering.destination import Destination
from printer_char.rendering.source import RgbSpace
from printer_char.separation.matching import (
    BLUE,
    chroma_of,
    colors_of_lab,
    hue_of,
    nearness,
    turned,
)
from printer_char.separation.preferences import smoothstep

_MOST_TURN = np.radians(20)
_COMPENSATED_BLUE = BLUE + np.radians(11)
_BLUE_DEGREES = 30
_TURN_OF_OTHER_HUES = 0.4
_CLEARLY_OUT = 1  # In chroma. The gamut's edge is not known more closely here.
_TURN_COMPLETE_BY = 10


def relative(destination: Destination, _: RgbSpace, lab: Floats, alpha: Floats | None) -> Floats:
    """White prints as the substrate."""
    return destination.inversion.press.with_alpha(colors_of_lab(lab), alpha)


def absolute(destination: Destination, _: RgbSpace, lab: Floats, alpha: Floats | None) -> Floats:
    """White is the perfect diffuser's."""
    press = destination.inversion.press
    return press.with_alpha(press.colors_of_lab(lab), alpha)


def after_compensation(
    destination: Destination, source: RgbSpace, lab: Floats, alpha: Floats | None
) -> Floats:
    """`relative`, for colors whose black point has most likely been compensated.

    Compensation adds white light, which turns a dark blue toward purple. A color that cannot be
    printed anyway gets back the hue that it had before.
    """
    colors = relative(destination, source, lab, alpha)
    before = colors_of_lab(with_black_at(lab, destination.black.lightness, 0))
    hue = hue_of(colors)
    turn = _MOST_TURN * np.tanh(np.sin(hue_of(before) - hue) / _MOST_TURN)
    blueness = nearness(hue, _COMPENSATED_BLUE, _BLUE_DEGREES)
    outside = (chroma_of(destination.excess.at(colors)) - _CLEARLY_OUT) / _TURN_COMPLETE_BY
    share = smoothstep(outside) * (_TURN_OF_OTHER_HUES + (1 - _TURN_OF_OTHER_HUES) * blueness)
    return turned(colors, share * turn)


def compensated(
    destination: Destination, source: RgbSpace, lab: Floats, alpha: Floats | None
) -> Floats:
    """`relative`, with black point compensation."""
    lab = with_black_at(lab, 0, destination.black.lightness)
    return after_compensation(destination, source, lab, alpha)
