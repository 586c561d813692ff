"""The substrate, the solids, their overprints and the three-color greys."""

import numpy as np

from printer_char.arrays import Bools
from printer_char.colorimetry.difference import delta_ch, lch_differences
from printer_char.references.greys import is_cmy_mix, is_grey
from printer_char.references.reference import CMY
from printer_char.report.evidence import Evidence
from printer_char.report.figures.accuracy import ListedPatch, list_pairs

SUBSTRATE = "substrate"
OVERPRINTS = {
    "red (M+Y)": ("magenta", "yellow"),
    "green (C+Y)": ("cyan", "yellow"),
    "blue (C+M)": ("cyan", "magenta"),
    "C+M+Y": CMY,
}
_MOST_GREYS = 200


class SolidPatch(ListedPatch):
    """The worst of a solid's `copies`, with its CIE 1976 differences."""

    copies: int
    delta_l: float
    delta_c: float
    delta_h: float


class GreyPatch(ListedPatch):
    cyan: float  # Its coverage, in percent.
    delta_l: float
    delta_a: float
    delta_b: float
    delta_ch: float


def rows_of(evidence: Evidence, *inks: str) -> Bools:
    """(pairs,) true where those inks are full and the others are empty."""
    wanted = [ink in inks for ink in evidence.reference.inks]
    return np.asarray((evidence.coverage == wanted).all(axis=1) & (sum(wanted) == len(inks)))


def solid_figures(evidence: Evidence) -> dict[str, SolidPatch]:
    """By name, as far as the sheet has them."""
    pairs = evidence.pairs
    recipes = {SUBSTRATE: (), **{ink: (ink,) for ink in evidence.reference.inks}, **OVERPRINTS}
    found = {}
    for name, inks in recipes.items():
        rows = np.flatnonzero(rows_of(evidence, *inks))
        if len(rows):
            row = rows[pairs.de00[rows].argmax()]
            light, chroma, hue = lch_differences(pairs.measured.lab[row], pairs.predicted.lab[row])
            found[name] = SolidPatch(
                **list_pairs(pairs, np.array([row]))[0],
                copies=len(rows),
                delta_l=float(light),
                delta_c=float(chroma),
                delta_h=float(hue),
            )
    return found


def grey_rows(evidence: Evidence) -> Bools:
    """(pairs,) greys go by the reference's color, so that one with a cast still counts."""
    grey = is_grey(evidence.pairs.predicted.lab, evidence.reference.paper)
    return np.asarray(grey & evidence.coverage.any(axis=1))


def grey_balance(evidence: Evidence) -> list[GreyPatch]:
    """The greys of cyan, magenta and yellow alone, from light to dark. Thinned if very many."""
    pairs = evidence.pairs
    reference = evidence.reference
    rows = np.flatnonzero(grey_rows(evidence) & is_cmy_mix(reference, pairs.measured.tonals))
    if not len(rows):
        return []
    cyan = evidence.coverage[:, reference.inks.index("cyan")]
    rows = rows[cyan[rows].argsort(kind="stable")][:: -(-len(rows) // _MOST_GREYS)]
    greys = []
    for patch, row in zip(list_pairs(pairs, rows), rows, strict=True):
        measured, aim = pairs.measured.lab[row], pairs.predicted.lab[row]
        light, a, b = (measured - aim).tolist()
        greys.append(
            GreyPatch(
                **patch,
                cyan=round(100 * float(cyan[row]), 4),
                delta_l=light,
                delta_a=a,
                delta_b=b,
                delta_ch=float(delta_ch(measured, aim)),
            )
        )
    return greys
