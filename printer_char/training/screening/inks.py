"""Whether each column darkens the paper as its ink should."""

from collections.abc import Sequence

import numpy as np

from printer_char.arrays import Floats
from printer_char.measurements.patches import Patches
from printer_char.training.screening.refusals import DARKEST_PAPER, refusal
from printer_char.training.screening.rough import paper_and_solids

# Roughly the Lab of each solid on white. Only which is nearest matters.
_SOLIDS = {
    "cyan": (55, -35, -50), "magenta": (48, 72, -5), "yellow": (88, -4, 90), "black": (16, 0, 0),
    "orange": (68, 50, 75), "red": (48, 68, 48), "green": (55, -68, 15), "blue": (28, 20, -55),
    "violet": (28, 45, -55), "light cyan": (75, -25, -28), "light magenta": (72, 38, -12),
    "light black": (55, 0, 0), "clear": (85, 0, 0), "white": (95, 0, 0),
}  # fmt: skip
_INK_OF_LIGHT = {"red": "cyan", "green": "magenta", "blue": "yellow"}
_FAR_BETTER = 0.5  # Of the squared distances from the solids to the inks that they are taken for.
_INVERTED = 15  # L* by which the average patch would be lighter than the paper.


def _amounts(patches: Patches) -> Floats:
    return 1 - patches.tonals if patches.device.additive else patches.tonals


def solids_of(patches: Patches, lab: Floats) -> Floats:
    """(channels, 3) the Lab of each ink's solid, if the patches had the colors `lab`."""
    return paper_and_solids(_amounts(patches), lab)[1:]


def usual_solids(patches: Patches, inks: Sequence[str]) -> Floats:
    """(channels, 3) the same from the inks' names; NaN for a name that says nothing."""
    if patches.device.additive:
        inks = [_INK_OF_LIGHT.get(name, "") for name in inks]
    return np.array([_SOLIDS.get(ink, (np.nan,) * 3) for ink in inks], float)


def check_columns(patches: Patches, due: Floats, remedy: str) -> None:
    """Refuse columns that would match the solids that are `due` far better in another order."""
    known = np.flatnonzero(np.isfinite(due[:, 0]) & (np.ptp(patches.tonals, axis=0) > 0))
    solids = solids_of(patches, patches.lab)[known]
    squares = ((solids[:, None] - due[known]) ** 2).sum(axis=2)
    if (squares >= squares.diagonal()[:, None]).all():
        return
    from scipy.optimize import linear_sum_assignment

    columns, looks = linear_sum_assignment(squares)
    moved = columns != looks
    if squares[columns, looks][moved].sum() < _FAR_BETTER * squares.diagonal()[moved].sum():
        names = np.array(patches.device.channels)[known]
        pairs = zip(names[moved], names[looks[moved]], solids[moved].astype(int), strict=True)
        evidence = ", and ".join(
            f"{name} prints as {other} should (Lab about {' '.join(map(str, lab))})"
            for name, other, lab in pairs
        )
        raise refusal(patches, evidence, f"those columns are probably swapped; {remedy}")


def lightens(patches: Patches, lab: Floats) -> bool:
    """Whether ink makes the patches lighter than their paper, if they have the colors `lab`."""
    return bool(paper_and_solids(_amounts(patches), lab)[0, 0] < lab[:, 0].mean() - _INVERTED)


def check_paper(patches: Patches) -> None:
    """For inks that can only darken the paper."""
    remedy = "if the inks do lighten a dark medium, name them in a printer profile"
    if lightens(patches, patches.lab):
        raise refusal(
            patches,
            "the more ink its patches have, the lighter they are",
            f"the device values probably run the wrong way; {remedy}",
        )
    bare = patches.take(patches.is_substrate)
    if len(bare) and bare.lab[:, 0].max() < DARKEST_PAPER:
        raise refusal(
            patches,
            f"the paper, patch {bare.ids[0]}, is L* {bare.lab[0, 0]:.0f}",
            f"read it again and use `replace`, or `exclude` it; {remedy}",
        )


def may_lighten(inks: Sequence[str], *, declared: bool) -> bool:
    """Whether some ink is white, or one that a profile names and we do not know."""
    return "white" in inks or (declared and not set(inks) <= set(_SOLIDS))
