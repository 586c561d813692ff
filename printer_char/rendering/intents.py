"""The rendering intents, and the table of tonals that one gives for a grid of a source's colors."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry import lcms
from printer_char.errors import InputError
from printer_char.rendering import colorimetric
from printer_char.rendering.destination import Destination
from printer_char.rendering.perceptual import perceptual
from printer_char.rendering.pins import Pins
from printer_char.rendering.saturation import primaries, saturation
from printer_char.rendering.source import RgbSpace
from printer_char.separation.inversion import Smoothing
from printer_char.separation.preferences import PROCESS_INKS

_TINTS = np.linspace(0.03, 1, 60)
_YELLOW_TINTS = np.linspace(0.15, 0.75, 7)
_TINTS_BEND = 1.0  # In nodes. Narrow, since the colors beside a tint must stay accurate.
_PRIMARIES_BEND = 1.8
_SAME_COLOR = 0.05  # A node this near, in Lab, is white or black.
_CLEAN = 1e-3  # Past a bound, so that neither rounding nor interpolation leaves a trace of ink.
_FAITHFUL = Smoothing(width=0.7, pull=20, rounds=2, loyalty=0.6)
_GENTLE = Smoothing(width=1.0, pull=60, rounds=3)


def _held(
    destination: Destination, lab: Floats, tonals: Floats, loose: Floats, width: float
) -> Pins:
    """Pins for tonals (channels, n), but for the `loose` ones. Those at a bound may run past it."""
    space = destination.inversion.space
    empty = tonals <= space.low[:, None]
    full = tonals >= space.high[:, None]
    least = np.where(empty | (loose > 0), -np.inf, tonals + _CLEAN * full)
    most = np.where(full | (loose > 0), np.inf, tonals - _CLEAN * empty)
    return Pins(lab, least, most, width)


def _pure_tints(destination: Destination, _: RgbSpace) -> Pins | None:
    """A tint of cyan, magenta or yellow comes back without other inks."""
    inks = [ink for ink in PROCESS_INKS[:3] if destination.has(ink)]
    if destination.model.device.additive or not inks:
        return None
    amounts = np.hstack([np.outer(np.equal(destination.inks, ink), _TINTS) for ink in inks])
    tonals = destination.tonals_of(amounts)
    return _held(
        destination,
        destination.inversion.press.relative_lab(tonals.T),
        tonals,
        amounts,
        _TINTS_BEND,
    )


def _clean_primaries(destination: Destination, source: RgbSpace) -> Pins | None:
    """The source's corners print in their clean inks, and tints of its yellow in yellow alone."""
    lab, tonals = primaries(destination, source)
    if not len(lab):
        return None
    tints = source.to_lab(1 - np.outer(_YELLOW_TINTS, [0, 0, 1]))
    yellow = np.outer(np.equal(destination.inks, "yellow"), _YELLOW_TINTS)
    tonals = np.hstack([tonals, destination.tonals_of(yellow)])
    loose = np.hstack([np.zeros((len(yellow), len(lab))), yellow])
    return _held(destination, np.vstack([lab, tints]), tonals, loose, _PRIMARIES_BEND)


@dataclass(frozen=True)
class Intent:
    # The colors (k, n) to print for a source's Lab (n, 3) and alpha: see `separation.matching`.
    aims: Callable[[Destination, RgbSpace, Floats, Floats | None], Floats]
    number: int  # In an ICC header.
    smoothing: Smoothing
    pins: Callable[[Destination, RgbSpace], Pins | None] = lambda *_: None
    white_is_blank: bool = True
    black_is_darkest: bool = False

    def table(
        self,
        destination: Destination,
        source: RgbSpace,
        lab: Floats,
        shape: tuple[int, ...],
        alpha: Floats | None = None,
    ) -> Floats:
        """(channels, *shape) for the grid's Lab (n, 3). The tonals run on past their bounds."""
        inversion = destination.inversion
        goal = inversion.goal(self.aims(destination, source, lab, alpha))
        return inversion.tabulate(goal, shape, self.smoothing).reshape(-1, *shape)

    def with_true_ends(self, destination: Destination, table: Floats, lab: Floats) -> Floats:
        """An opaque table whose nodes for white and black have exactly the printer's."""
        tonals = table.reshape(len(table), -1).copy()
        if self.white_is_blank:
            white = destination.white
            past = _CLEAN * (not destination.inversion.space.exact)
            blank = white + past * (1.0 * (white == 1) - (white == 0))
            tonals[:, np.abs(lab - [100, 0, 0]).max(axis=1) < _SAME_COLOR] = blank[:, None]
        if self.black_is_darkest:
            tonals[:, np.abs(lab).max(axis=1) < _SAME_COLOR] = destination.black.tonals[:, None]
        return tonals.reshape(table.shape)


INTENTS = {
    "perceptual": Intent(perceptual, lcms.PERCEPTUAL, _GENTLE, black_is_darkest=True),
    "relative": Intent(colorimetric.relative, lcms.RELATIVE, _FAITHFUL),
    "relative+bpc": Intent(
        colorimetric.compensated, lcms.RELATIVE, _FAITHFUL, black_is_darkest=True
    ),
    "saturation": Intent(
        saturation, lcms.SATURATION, _GENTLE, _clean_primaries, black_is_darkest=True
    ),
    "absolute": Intent(colorimetric.absolute, lcms.ABSOLUTE, _FAITHFUL, white_is_blank=False),
}
# A profile's colorimetric table serves with and without compensation, which is not ours to do.
PROFILE_COLORIMETRIC = Intent(
    colorimetric.after_compensation, lcms.RELATIVE, _FAITHFUL, _pure_tints
)


def intent_named(name: str) -> Intent:
    if str(name).lower() not in INTENTS:
        raise InputError(f"`intent={name}` is not one of {', '.join(INTENTS)}")
    return INTENTS[name.lower()]
