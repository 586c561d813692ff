"""What it means for a print to match a color: the space they are compared in, and the weights.

A separation works on colors (k, n) relative to the substrate. Their rows are L*, then Oklab's a and
b on the scale of a* and b*, and then weighted alpha if that is matched. Hues are even in this
space, so a vivid blue that loses chroma stays blue.
"""

from typing import NamedTuple

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.cielab import lab_to_xyz, lightness
from printer_char.colorimetry.oklab import oklab

OKLAB_SCALE = 330  # Over the colors of print, C* is about this many times Oklab's chroma.
BLUE, YELLOW = np.radians([264, 108])  # The hues of a display's blue and yellow.

_VIVID = 25  # The chroma at which a color's weights are halfway from a grey's to the priorities.
_BLUE_GAIN, _BLUE_DEGREES = 0.8, 20  # Blue must not turn purple.
_YELLOW_LEEWAY, _YELLOW_DEGREES = 0.8, 10  # Yellow would rather be warm than take dots of cyan.
_HIGHLIGHT_GAIN = 0.2  # Near white a small step across is a large turn of hue.


class Priorities(NamedTuple):
    """Out of gamut something gives. What an error of 1 counts in a vivid color, against L*."""

    dark_chroma: float
    light_chroma: float
    hue: float


# Dark colors keep their L*, which carries the detail. Light ones would rather darken than wash out.
NEAREST = Priorities(dark_chroma=0.19, light_chroma=0.77, hue=1.2)


def colors_of_shares(shares: Floats) -> Floats:
    """(3, n) for X, Y and Z (n, 3) as shares of the substrate's."""
    return np.vstack([lightness(shares[:, 1]), OKLAB_SCALE * oklab(shares).T[1:]])


def colors_of_lab(lab: Floats) -> Floats:
    """(3, n) for Lab (n, 3) relative to the substrate."""
    return colors_of_shares(lab_to_xyz(lab, np.ones(3)))


def chroma_of(colors: Floats) -> Floats:
    return np.asarray(np.hypot(colors[1], colors[2]))


def hue_of(colors: Floats) -> Floats:
    """In radians."""
    return np.asarray(np.arctan2(colors[2], colors[1]))


def nearness(hue: Floats, center: float, degrees: float) -> Floats:
    """A bell around a hue: 1 at `center`, and 0.6 that many `degrees` away."""
    return np.asarray(np.exp((np.cos(hue - center) - 1) / np.radians(degrees) ** 2))


def turned(colors: Floats, angle: Floats) -> Floats:
    """With their hues turned by that many radians."""
    plane = (colors[1] + 1j * colors[2]) * np.exp(1j * angle)
    return np.vstack([colors[0], plane.real, plane.imag, colors[3:]])


def match_weights(colors: Floats, priorities: Priorities = NEAREST) -> Floats:
    """(k, k, n) for targets (k, n): they turn an error into its parts in L*, chroma and hue."""
    hue = hue_of(colors)
    light = (colors[0] / 100).clip(0, 1)
    vividness = 1 - 1 / (1 + (chroma_of(colors) / _VIVID) ** 2)

    when_vivid = priorities.dark_chroma * (1 - light**2) + priorities.light_chroma * light**2
    chroma_weight = 1 + vividness * (when_vivid - 1)

    when_vivid = priorities.hue * (1 + _BLUE_GAIN * nearness(hue, BLUE, _BLUE_DEGREES))
    hue_weight = 1 + vividness * (when_vivid - 1)
    hue_weight *= 1 - vividness * light * _YELLOW_LEEWAY * nearness(hue, YELLOW, _YELLOW_DEGREES)
    hue_weight *= 1 + _HIGHLIGHT_GAIN * light**4

    weights = np.repeat(np.eye(len(colors))[..., None], len(hue), axis=2)
    weights[1, 1:3] = np.array([np.cos(hue), np.sin(hue)]) * chroma_weight
    weights[2, 1:3] = np.array([-np.sin(hue), np.cos(hue)]) * hue_weight
    return weights
