"""Bounds that keep a link's black text black alone, and its pure inks pure.

They close on the source's axes, and open quickly away from them, so that the table has no step.
"""

from dataclasses import replace

import numpy as np

from printer_char.arrays import Floats
from printer_char.rendering.destination import Destination
from printer_char.separation.preferences import PROCESS_INKS
from printer_char.separation.solver import Goal

_OPENING = 2.5  # How much of another ink may come in, for each share that the source has of them.
_TONES = np.linspace(0, 1, 65)


def black_ramp(destination: Destination) -> tuple[Floats, Floats]:
    """The tonals (channels, n) of black alone, from none to the most, and their L*."""
    tonals = destination.tonals_of(np.outer(np.equal(destination.inks, "black"), _TONES))
    return tonals, np.minimum.accumulate(destination.colors_of(tonals)[0])


def black_for(destination: Destination, darkness: Floats) -> Floats:
    """The black ink whose L* lies that share of the way from the substrate's to the solid's."""
    tonals, lightness = black_ramp(destination)
    shares = (lightness[0] - lightness) / (lightness[0] - lightness[-1])
    amounts = tonals[destination.inks.index("black")]
    black: Floats = np.where(darkness < 1 - 1e-6, np.interp(darkness, shares, amounts), amounts[-1])
    return black


def _alone(goal: Goal, destination: Destination, ink: str, away: Floats) -> Goal:
    """With no other ink where `away` (n,) is 0."""
    others = np.not_equal(destination.inks, ink)[:, None]
    most = np.where(others, goal.low + _OPENING * away, 1)
    return replace(goal, high=np.minimum(goal.high, most))


def keeping_black(goal: Goal, destination: Destination, black: Floats, away: Floats) -> Goal:
    """With that much `black` (n,) and nothing else, where `away` (n,) is 0."""
    goal = _alone(goal, destination, "black", away)
    is_black = np.equal(destination.inks, "black")[:, None]
    low = np.where(is_black, (black - _OPENING * away).clip(goal.low, goal.high), goal.low)
    high = np.where(is_black, (black + _OPENING * away).clip(goal.low, goal.high), goal.high)
    return replace(goal, low=low, high=high)


def keeping_tints(goal: Goal, destination: Destination, cmyk: Floats) -> Goal:
    """With cyan, magenta or yellow alone where the source's values (n, 4) have it so."""
    for column, ink in enumerate(PROCESS_INKS[:3]):
        if destination.has(ink):
            away = cmyk.sum(axis=1) - cmyk[:, column]
            goal = _alone(goal, destination, ink, away)
    return goal
