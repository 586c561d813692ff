"""The curve and tables of a profile for one ink. As in any grey profile, 0 is the solid."""

import numpy as np

from printer_char.arrays import Floats
from printer_char.errors import InputError
from printer_char.icc import tags
from printer_char.icc.channels import ProfileChannels
from printer_char.rendering.black_point import BlackPoint, with_black_at

_GREYS = np.linspace(0, 1, 255)  # The most nodes that a table can have.
_STRAIGHT = np.array([[0.0, 1.0]])
_MOST_REVERSAL = 0.5  # In L*. Less is a level stretch, which the profile skips.


def _forward(lab: Floats) -> bytes:
    return tags.lookup_table(_STRAIGHT, tags.encode_lab(lab), _STRAIGHT.repeat(3, axis=0))


def _by_lightness(curve: Floats) -> bytes:
    """A table that gives `curve` along L*, whatever a* and b* are."""
    inputs = np.vstack([curve, tags.CURVE_STEPS, tags.CURVE_STEPS])
    return tags.lookup_table(inputs, np.indices((2, 2, 2))[0, ..., None] * 1.0, _STRAIGHT)


def grey_tags(channels: ProfileChannels, perceptual_black: float) -> dict[bytes, bytes]:
    lab = channels.relative_lab(1 - _GREYS[:, None])
    rising = np.minimum.accumulate(lab[::-1, 0])[::-1]
    if (reversal := lab[:, 0] - rising).max() > _MOST_REVERSAL:
        darkest = 100 - 100 * _GREYS[lab[:, 0].argmin()]
        raise InputError(
            f"L* rises by {reversal.max():.1f} as ink is added, and is lowest at {darkest:.0f} %; "
            "a grey profile needs it to fall, so limit the ink and print the chart again"
        )
    usable = 1 - channels.separator.space.high[channels.kept] <= _GREYS
    neutral = rising[:, None] * [1, 0, 0]
    black = BlackPoint(np.ones(1), neutral[usable][0])
    stretched = with_black_at(black.from_print(neutral), 0, perceptual_black)
    asked = tags.decode_lab(tags.CURVE_STEPS[:, None])[:, 0]
    mapped = _by_lightness(np.interp(asked, stretched[usable, 0], _GREYS[usable]))
    return {
        b"kTRC": tags.curve(rising / 100),
        b"A2B0": _forward(stretched),
        b"A2B1": _forward(np.c_[rising, lab[:, 1:]]),
        b"A2B2": _forward(stretched),
        b"B2A0": mapped,
        b"B2A1": _by_lightness(np.interp(asked, rising[usable], _GREYS[usable])),
        b"B2A2": mapped,
        b"gamt": _by_lightness((black.lightness - asked) / 100),
    }
