"""The saturation intent: the source's most vivid colors print as the printer's, in clean inks.

Cyan, magenta and yellow become the solids of those inks. Red, green and blue keep their hues, in
the one or two inks that have them. Duller colors fade to the perceptual intent's.
"""

import numpy as np

from printer_char.arrays import Floats
from printer_char.rendering.destination import Destination
from printer_char.rendering.perceptual import perceptual
from printer_char.rendering.source import RgbSpace, vivid_rgb
from printer_char.separation.matching import chroma_of, colors_of_lab, hue_of
from printer_char.separation.preferences import PROCESS_INKS, smoothstep

_LEAST_INK_CHROMA = 25  # Of an ink that counts as a color.
_RING_STEPS = 20  # From one solid to its overprint with the next.
_SAME_HUE = np.radians(12)  # A primary this near to a solid or an overprint becomes that.
_FULLY_VIVID = 0.9  # The spread of R, G and B from which the clean inks alone decide.
_CORNERS = np.arange(6) / 6  # Red, yellow, green, cyan, blue and magenta, in turns.
_INK_OF_CORNER = {1: "yellow", 3: "cyan", 5: "magenta"}


def _ring(destination: Destination) -> Floats:
    """(channels, n) amounts of ink: from each solid by way of their overprint to the next."""
    space = destination.inversion.space
    solids = np.eye(len(destination.inks))
    colors = destination.colors_of(destination.tonals_of(solids))
    strong = [not ink.startswith(("light", "medium")) for ink in destination.inks]
    colored = np.flatnonzero(space.free & strong & (chroma_of(colors) > _LEAST_INK_CHROMA))
    order = colored[np.argsort(hue_of(colors)[colored])]
    stops = []
    for ink, following in zip(order, np.roll(order, -1), strict=True):
        both = solids[ink] + solids[following]
        stops += [solids[ink], both * (not space.apart[ink, following])]
    legs = np.linspace(stops, np.roll(stops, -1, axis=0), _RING_STEPS, endpoint=False, axis=1)
    return np.asarray(legs.reshape(-1, len(solids)).T)


def _vivid_amounts(destination: Destination, source: RgbSpace, turns: Floats) -> Floats:
    """(channels, n) the amounts of ink for the source's most vivid colors at those turns."""
    ring = _ring(destination)
    steps = ring.shape[1]
    ring_hues = hue_of(destination.colors_of(destination.tonals_of(ring)))
    places = []
    for corner, hue in enumerate(hue_of(colors_of_lab(source.to_lab(vivid_rgb(_CORNERS))))):
        misfit = np.abs(np.angle(np.exp(1j * (ring_hues - hue))))
        if ink := _INK_OF_CORNER.get(corner):
            misfit = np.abs(ring.T - np.equal(destination.inks, ink)).sum(axis=1)
        elif misfit[::_RING_STEPS].min() < _SAME_HUE:
            misfit[np.arange(steps) % _RING_STEPS > 0] = np.inf
        places.append(misfit.argmin())
    around = np.r_[places[0], places[0] + (np.diff([*places, places[0]]) % steps).cumsum()]
    along = np.interp(turns, [*_CORNERS, 1], around)
    return np.array([np.interp(along, np.arange(steps), ink, period=steps) for ink in ring])


def _has_ring(destination: Destination) -> bool:
    if not destination.has(*PROCESS_INKS[:3]):
        return False
    solids = 1.0 * np.equal.outer(destination.inks, PROCESS_INKS[:3])
    chroma = chroma_of(destination.colors_of(destination.tonals_of(solids)))
    return bool(chroma.min() > _LEAST_INK_CHROMA)


def primaries(destination: Destination, source: RgbSpace) -> tuple[Floats, Floats]:
    """The Lab (n, 3) of the source's six corners, and their clean tonals (channels, n)."""
    if not _has_ring(destination):
        return np.empty((0, 3)), np.empty((len(destination.inks), 0))
    amounts = _vivid_amounts(destination, source, _CORNERS)
    return source.to_lab(vivid_rgb(_CORNERS)), destination.tonals_of(amounts)


def _turns(rgb: Floats) -> Floats:
    """The inverse of `vivid_rgb`, for colors (n, 3) of any brightness and saturation."""
    spread = np.maximum(np.ptp(rgb, axis=1), 1e-9)
    top = rgb.argmax(axis=1)
    rows = np.arange(len(rgb))
    lean = (rgb[rows, (top + 1) % 3] - rgb[rows, (top + 2) % 3]) / spread
    return np.asarray((2 * top + lean) / 6 % 1)


def saturation(
    destination: Destination, source: RgbSpace, lab: Floats, alpha: Floats | None
) -> Floats:
    colors = perceptual(destination, source, lab, alpha)
    if not _has_ring(destination):
        return colors
    rgb = source.from_lab(lab)
    spread = np.ptp(rgb, axis=1)
    # Each color is its hue's most vivid one, mixed with white and with black.
    vivid = destination.tonals_of(_vivid_amounts(destination, source, _turns(rgb)))
    tonals = spread * vivid + rgb.min(axis=1) * destination.white[:, None]
    tonals += (1 - rgb.max(axis=1)) * destination.black.tonals[:, None]
    clean = destination.inversion.press.rough.values(tonals)[:3]
    colors[:3] += smoothstep(spread / _FULLY_VIVID) * (clean - colors[:3])
    return colors
