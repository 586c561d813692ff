"""The saturation intent: the source's most vivid colors print as the printer's, in clean inks.

Cyan, magenta and yellow become the solids of those inks. Red, green and blue keep their hues, in
the one or two inks that have them. Duller colors are the perceptual intent's, made livelier.
"""

import numpy as np

from printer_char.arrays import Floats, Ints
from printer_char.rendering.destination import Destination
from printer_char.rendering.perceptual import perceptual
from printer_char.rendering.source import RgbSpace, by_hue, vivid_rgb
from printer_char.separation.matching import chroma_of, colors_of_lab, hue_of, turned
from printer_char.separation.preferences import PROCESS_INKS, is_light, smoothstep

_LEAST_INK_CHROMA = 25  # Of an ink that counts as a color.
_RING_STEPS = 20  # From one solid to its overprint with the next.
_SAME_HUE = np.radians(12)  # A primary this near to a solid or an overprint becomes that.
_ONSET = 1.0  # The higher, the sooner the move levels off toward the most vivid colors.
_BOOST = 0.12  # More chroma for the colors between grey and vivid.
_GREYISH = 20  # The chroma below which that fades.
_CORNERS = np.arange(6) / 6  # Red, yellow, green, cyan, blue and magenta, in turns.
_INK_OF_CORNER = {1: "yellow", 3: "cyan", 5: "magenta"}


def _colored_inks(destination: Destination) -> Ints:
    """The channels of the strong colored inks, in the order of their hues."""
    colors = destination.colors_of(destination.tonals_of(np.eye(len(destination.inks))))
    strong = [not is_light(ink) for ink in destination.inks]
    usable = destination.inversion.space.free & strong
    colored = np.flatnonzero(usable & (chroma_of(colors) > _LEAST_INK_CHROMA))
    return colored[np.argsort(hue_of(colors)[colored])]


def _has_ring(destination: Destination) -> bool:
    """Whether it has cyan, magenta and yellow, and each colored ink may mix with the next."""
    order = _colored_inks(destination)
    inks = {destination.inks[channel] for channel in order}
    apart = destination.inversion.space.apart[order, np.roll(order, -1)]
    return inks >= set(PROCESS_INKS[:3]) and not apart.any()


def _ring(destination: Destination) -> Floats:
    """(channels, n) amounts of ink: from each solid by way of their overprint to the next."""
    solids = np.eye(len(destination.inks))[_colored_inks(destination)]
    overprints = solids + np.roll(solids, -1, axis=0)
    stops = np.stack([solids, overprints], axis=1).reshape(-1, solids.shape[1])
    legs = np.linspace(stops, np.roll(stops, -1, axis=0), _RING_STEPS, endpoint=False, axis=1)
    return np.asarray(legs.reshape(-1, solids.shape[1]).T)


def _vivid_amounts(destination: Destination, source: RgbSpace, hues: Floats) -> Floats:
    """(channels, n) the amounts of ink for the source's most vivid colors of those hues."""
    ring = _ring(destination)
    steps = ring.shape[1]
    ring_hues = hue_of(destination.colors_of(destination.tonals_of(ring)))
    places = []
    corner_hues = hue_of(colors_of_lab(source.to_lab(vivid_rgb(_CORNERS))))
    for corner, hue in enumerate(corner_hues):
        misfit = np.abs(np.angle(np.exp(1j * (ring_hues - hue))))
        if ink := _INK_OF_CORNER.get(corner):
            misfit = np.abs(ring.T - np.equal(destination.inks, ink)).sum(axis=1)
        elif misfit[::_RING_STEPS].min() < _SAME_HUE:
            misfit[np.arange(steps) % _RING_STEPS > 0] = np.inf
        places.append(misfit.argmin())
    around = np.r_[places[0], places[0] + (np.diff([*places, places[0]]) % steps).cumsum()]
    from_red = (np.r_[corner_hues, hues] - corner_hues[0]) % (2 * np.pi)
    along = np.interp(from_red[len(_CORNERS) :], [*from_red[: len(_CORNERS)], 2 * np.pi], around)
    return np.array([np.interp(along, np.arange(steps), ink, period=steps) for ink in ring])


def primaries(destination: Destination, source: RgbSpace) -> tuple[Floats, Floats]:
    """The Lab (n, 3) of the source's six corners, and their clean tonals (channels, n)."""
    if not _has_ring(destination):
        return np.empty((0, 3)), np.empty((len(destination.inks), 0))
    lab = source.to_lab(vivid_rgb(_CORNERS))
    return lab, destination.tonals_of(
        _vivid_amounts(destination, source, hue_of(colors_of_lab(lab)))
    )


def saturation(
    destination: Destination, source: RgbSpace, lab: Floats, alpha: Floats | None
) -> Floats:
    colors = perceptual(destination, source, lab, alpha)
    if not _has_ring(destination):
        return colors
    # What it takes to move each hue's most vivid color from its perceptual place to its clean inks.
    ring = source.vivid_ring()
    eased = perceptual(destination, source, ring, np.ones(len(ring)))
    ring_colors = colors_of_lab(ring)
    amounts = _vivid_amounts(destination, source, hue_of(ring_colors))
    clean = destination.colors_of(destination.tonals_of(amounts))
    moves = [
        clean[0] - eased[0],
        np.log(chroma_of(clean) / chroma_of(eased)).clip(0),
        np.angle(np.exp(1j * (hue_of(clean) - hue_of(eased)))),
        chroma_of(ring_colors),
    ]
    asked = colors_of_lab(lab)
    lightening, gain, turn, most_chroma = by_hue(
        hue_of(asked), hue_of(ring_colors), np.array(moves)
    )
    vividness = np.tanh((chroma_of(asked) / most_chroma) ** 2 * _ONSET) / np.tanh(_ONSET)
    colors[0] += vividness * lightening
    boost = _BOOST * smoothstep(chroma_of(asked) / _GREYISH) * (1 - vividness).clip(0)
    colors[1:3] *= np.exp(vividness * gain + boost)
    return turned(colors, vividness * turn)
