"""Which of the recipes for one color is preferred: black generation, and the use of extra inks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from printer_char.arrays import Bools, Floats
from printer_char.separation.matching import chroma_of

PROCESS_INKS = ("cyan", "magenta", "yellow", "black")
_COLORLESS = ("black", "clear", "white")
_LONGEST_ONSET = 0.4  # Of the way from the substrate to the darkest color.
_EXTREME = 0.1  # A share of black this near to 0 or 1 asks for the very least or the very most.
_EXTRA_INK_AVERSION = 0.35  # Low, so that an extra ink is used wherever it widens the gamut.
_GREYISH = 30  # The chroma within which extra inks are most unwelcome.
_DEEPEST_SHADOWS = 0.15  # Of the darkness: here any ink may help.


def smoothstep(values: Floats) -> Floats:
    """From 0 to 1 as the values go from 0 to 1, and level at both ends."""
    ramp = values.clip(0, 1)
    return np.asarray(ramp * ramp * (3 - 2 * ramp))


def is_light(ink: str) -> bool:
    return ink.startswith(("light", "medium"))


@dataclass(frozen=True)
class BlackGeneration:
    """Darkness runs from 0 at the substrate to 1 at the darkest color."""

    amount: float  # From 0, the least black that gives a color, to 1, the most (GCR).
    start: float  # The darkness at which black sets in.

    def share(self, darkness: Floats) -> Floats:
        """Of the way from the least black to the most."""
        if not self.start:
            return np.full(len(darkness), self.amount)
        onset = min(3 * self.start, _LONGEST_ONSET)
        return self.amount * smoothstep((darkness - self.start) / onset)

    def insistence(self, darkness: Floats) -> Floats:
        """1 where the very most black is wanted, -1 where the very least, and 0 in between."""
        share = self.share(darkness)
        return smoothstep((share - 1) / _EXTREME + 1) - smoothstep(1 - share / _EXTREME)


def _reluctance(inks: Sequence[str], chroma: Floats, darkness: Floats) -> Floats:
    """(inks, n) about 1 for an ink to avoid: extra inks stay out of greys, and light inks lead."""
    greyness = np.exp(-((chroma / _GREYISH) ** 2))
    rows = np.zeros((len(inks), len(chroma)))
    for row, ink in zip(rows, inks, strict=True):
        if is_light(ink):
            row -= 0.3
        elif ink not in (*PROCESS_INKS, *_COLORLESS):
            row += (0.4 + greyness) * ((1 - darkness) / _DEEPEST_SHADOWS).clip(0, 1)
    return rows


@dataclass(frozen=True, eq=False)
class Preferences:
    """For colors (k, n): see `matching`."""

    inks: tuple[str, ...]
    free: Bools  # (inks,) those that are not fixed.
    generation: BlackGeneration
    darkest: float  # The L* of the darkest color.

    @property
    def black(self) -> Floats:
        """(inks, 1): 1 for the black ink."""
        return 1.0 * (np.equal(self.inks, "black") & self.free)[:, None]

    @property
    def replaced(self) -> Floats:
        """(inks, 1): 1 for the inks that black can stand in for."""
        return np.asarray(self.black.max() * np.isin(self.inks, PROCESS_INKS[:3])[:, None])

    def darkness(self, colors: Floats) -> Floats:
        return np.asarray((100 - colors[0]) / max(100 - self.darkest, 1))

    def toward_most_black(self, colors: Floats) -> Floats:
        """(inks, n): where the very most black is wanted, -1 for it and 1 for colored inks."""
        insistence = self.generation.insistence(self.darkness(colors))
        colored = self.black.max() * ~np.isin(self.inks, _COLORLESS)[:, None]
        return np.asarray((colored - self.black) * insistence.clip(0))

    def aversion(self, colors: Floats) -> Floats:
        """(inks, n) about 1 for an ink to use the least of, and -1 for one to use the most of."""
        darkness = self.darkness(colors)
        least_black = self.black * -self.generation.insistence(darkness).clip(max=0)
        extra_inks = _EXTRA_INK_AVERSION * _reluctance(self.inks, chroma_of(colors), darkness)
        return np.asarray(self.toward_most_black(colors) + least_black + extra_inks)
