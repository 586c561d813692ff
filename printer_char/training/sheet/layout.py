"""Where a chart's patches lie, as the file says or as their errors show."""

import numpy as np

from printer_char.arrays import Floats, Ints
from printer_char.formats.places import parse_places
from printer_char.measurements.patches import Patches
from printer_char.training.sheet.regression import waviness

_STRIP_LENGTHS = range(8, 121)
_FEWEST_STRIPS = 4
_MOST_SEARCHED = 2500  # Patches, among which the length is sought.
_LEAST_EVIDENCE = 4  # Standard errors of the likeness of neighbors' errors.
_STEPS = ((0, 1, 0), (0, 0, 1), (0, 2, 0), (0, 0, 2), (0, 0, 3))  # To a patch's neighbors.
_UNLIKE = 0.35  # A distance between recipes, in full channels, that misfit does not carry over.
_LEAST_UNLIKE = 0.6  # Of the neighbors each way, or the chart is laid out by color.
_MOST_MISSING = 20  # Times the patches, among sample IDs that count them.


def _ranks(patches: Patches) -> Ints:
    """(n,) the order of reading. Sample IDs that rise also show where patches were left out."""
    if all(label.isdecimal() and len(label) < 9 for label in patches.ids):
        numbers = np.array(list(map(int, patches.ids)))
        if (np.diff(numbers) > 0).all() and np.ptp(numbers) < _MOST_MISSING * len(numbers):
            return np.asarray(numbers - (1 if 0 < numbers[0] < _STRIP_LENGTHS[0] else numbers[0]))
    return np.arange(len(patches))


def _in_strips(ranks: Ints, length: int) -> Ints:
    return np.column_stack([0 * ranks, *np.divmod(ranks, length)])


def _neighbors(places: Ints, step: tuple[int, int, int]) -> tuple[Ints, Ints]:
    """The rows of the patches that have another at that step from them, and of those others."""
    shape = places.max(axis=0) + 1 + step
    ahead, cells = (np.ravel_multi_index(tuple(each.T), shape) for each in (places + step, places))
    _, rows, others = np.intersect1d(ahead, cells, return_indices=True)
    return rows, others


def _shows_a_field(places: Ints, tonals: Floats, signs: Floats) -> bool:
    """Whether neighbors err alike although their colors differ.

    On a chart that is laid out by color, the sheet cannot be told from the printer.
    """
    found = []
    for step in _STEPS:
        rows, others = _neighbors(places, step)
        unlike = np.linalg.norm(tonals[rows] - tonals[others], axis=1) > _UNLIKE
        if unlike.sum() < _LEAST_UNLIKE * len(unlike):
            return False
        found.append((signs[rows] * signs[others]).sum(axis=1)[unlike])
    products = np.concatenate(found)
    return bool(products.sum() > _LEAST_EVIDENCE * np.linalg.norm(products))


def declared_places(patches: Patches, signs: Floats) -> Ints | None:
    """The file's own (n, 3), if a field shows there.

    `signs` (n, effects) say how much each patch's error looks like each effect; 0 if it is unknown.
    """
    for labels in (patches.places, patches.names, patches.ids):
        if labels and (places := parse_places(labels)) is not None:
            return places if _shows_a_field(places, patches.tonals, signs) else None
    return None


def likely_places(patches: Patches, signs: Floats) -> list[Ints]:
    """The patches in file order, in strips of the lengths that make a field plainest.

    Two or three strips end to end show it nearly as well as one, so only a fit can tell which.
    """
    ranks = _ranks(patches)
    if not _shows_a_field(_in_strips(ranks, ranks[-1] + 1), patches.tonals, signs):
        return []
    first = slice(_MOST_SEARCHED)
    plainness = {
        length: waviness(_in_strips(ranks[first], length)[:, 1:], signs[first])
        for length in _STRIP_LENGTHS
        if _FEWEST_STRIPS * length <= ranks[-1]
    }
    ranked = sorted(plainness, key=plainness.__getitem__, reverse=True)
    shorter = ([n for n in ranked if abs(n - ranked[0] / parts) < 2] for parts in (2, 3, 4))
    lengths = {ranked[0], *(near[0] for near in shorter if near)}
    layouts = (_in_strips(ranks, length) for length in sorted(lengths))
    return [places for places in layouts if _shows_a_field(places, patches.tonals, signs)]
