"""The perceptual intent: the source's gamut is eased into the printer's, and keeps its detail.

With C the nearest printable color, a color s goes to

    k s + (1 - k) (C(s + d) - d).

Deep inside the gamut C changes nothing, and this is s. Elsewhere steps keep at least the share k of
their size. The push d is k / (1 - k) times the excess of the source's most vivid color of that hue,
which therefore lands just on the gamut's surface. Colors beyond the source are clipped.
"""

import numpy as np

from printer_char.arrays import Floats
from printer_char.rendering.destination import Destination
from printer_char.rendering.source import RgbSpace, by_hue
from printer_char.separation.matching import (
    chroma_of,
    colors_of_lab,
    hue_of,
    nearness,
    turned,
)
from printer_char.separation.preferences import smoothstep

_KEPT = np.array([[0.3], [0.14], [0.14]])  # The k above. Detail is seen most in L*.
_REACH = np.array([[0.7], [1], [1]])  # A full push in L* would darken greens that can be printed.
# Easing costs every vivid color a little chroma, which this gives back where the gamut has room.
_CHROMA_GAIN = 0.04
_FULL_GAIN_FROM = 80  # In chroma.
_PUSH_ONSET = 2.5  # The push grows from nothing at grey this many times faster than chroma does.
_GREYISH = 10  # The chroma within which colors are left alone.
_YELLOW_DEGREES = 12
_LEAST_YELLOW_LIGHTNESS = 60  # Olives are darker, and take other inks anyway.
_YELLOW_FADE = 30  # The turn is complete this far above that L*, and at this chroma.


def _in_printers_range(
    destination: Destination, source: RgbSpace, lab: Floats, alpha: Floats | None
) -> Floats:
    """With the printer's black and the source's hues, but that yellow has the ink's."""
    black = destination.black
    cast = colors_of_lab(black.to_print(lab * [1, 0, 0]))[1:]
    colors = colors_of_lab(black.to_print(lab))
    colors[1:] -= cast
    colors = turned(colors, hue_of(colors_of_lab(lab)) - hue_of(colors))
    if destination.has("yellow") and not destination.model.device.additive:
        solid = destination.tonals_of(1.0 * np.equal(destination.inks, "yellow")[:, None])
        ink = hue_of(destination.colors_of(solid))[0]
        own = hue_of(colors_of_lab(source.to_lab(np.array([[1.0, 1, 0]]))))[0]
        share = nearness(hue_of(colors), own, _YELLOW_DEGREES)
        share *= smoothstep(chroma_of(colors) / _YELLOW_FADE)
        share *= smoothstep((colors[0] - _LEAST_YELLOW_LIGHTNESS) / _YELLOW_FADE)
        most = np.radians(_YELLOW_DEGREES)  # More would fold hues over one another.
        colors = turned(colors, share * np.clip(ink - own, -most, most))
    colors[1:] *= 1 + _CHROMA_GAIN * smoothstep(chroma_of(colors) / _FULL_GAIN_FROM)
    colors[1:] += cast
    return destination.inversion.press.with_alpha(colors, alpha)


def _push(destination: Destination, source: RgbSpace, colors: Floats) -> Floats:
    """(3, n): the d above."""
    lab = source.vivid_ring()
    ring = _in_printers_range(destination, source, lab, np.ones(len(lab)))
    rows = np.vstack([destination.excess.at(ring), chroma_of(ring)])
    *excess, most_chroma = by_hue(hue_of(colors), hue_of(ring), rows)
    onset = np.tanh(_PUSH_ONSET * chroma_of(colors) / most_chroma) / np.tanh(_PUSH_ONSET)
    return np.asarray(_REACH * _KEPT / (1 - _KEPT) * onset * np.array(excess))


def perceptual(
    destination: Destination, source: RgbSpace, lab: Floats, alpha: Floats | None
) -> Floats:
    colors = _in_printers_range(destination, source, lab, alpha)
    colorful = 1 - np.exp(-((chroma_of(colors) / _GREYISH) ** 2))
    pushed = colors.copy()
    pushed[:3] += colorful * _push(destination, source, colors)
    colors[:3] -= (1 - _KEPT) * colorful * destination.excess.at(pushed)
    return colors
