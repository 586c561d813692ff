"""Charts of a fixed design: the papers', and a control strip."""

import itertools
import re

import numpy as np

from printer_char.arrays import Floats
from printer_char.errors import InputError
from printer_char.formats import limits
from printer_char.measurements.mixtures import Mixture
from printer_char.planning.chart.charts import Chart, seeded
from printer_char.planning.chart.printer import ChartPrinter, PrinterLike
from printer_char.references.greys import neutral_tonals
from printer_char.references.loading import reference_of
from printer_char.references.reference import CMY

_TINTS = (0.25, 0.5, 0.75)
_GREY_BOW = 0.4  # Makes the usual offset grey of 50 % cyan with 40 % of magenta and yellow.


def _grid(levels: Floats, channels: int) -> Floats:
    return np.array(list(itertools.product(levels, repeat=channels)))


def _body_cube(levels: int, channels: int) -> Floats:
    """Milder, Tarasov and Tyagunov's: an even grid, and the center of each of its cells."""
    size = levels**channels + (levels - 1) ** channels
    limits.check(size, limits.PATCHES, "patches", f"`design=bc{levels}`")
    steps = np.linspace(0, 1, 2 * levels - 1)
    return np.concatenate([_grid(steps[::2], channels), _grid(steps[1::2], channels)])


def _cmykt_4000(inks: tuple[str, ...], seed: int) -> Floats:
    """Chen and Urban's, section 6.1: a grid, then random mixes with any, no and full clear."""
    if sorted(inks) != sorted((*CMY, "black", "clear")):
        raise InputError("`design=cmykt-4000` is for C, M, Y, K and clear; add `profile=cmykt`")
    mixes = seeded(seed).integers(256, size=(976 + 1500 + 500, 5)) / 255
    mixes[976:, inks.index("clear")] = np.repeat([0, 1], [1500, 500])
    return np.concatenate([_grid(np.linspace(0, 1, 4), 5), mixes])


def _greys(printer: ChartPrinter, cmy: list[int]) -> Floats:
    """Those that a model finds most neutral, or else the usual ones."""
    cyans = np.array([0.1, *_TINTS])
    if printer.model:
        return neutral_tonals(reference_of(printer.model), cmy, cyans)
    others = cyans if printer.device.additive else cyans - _GREY_BOW * cyans * (1 - cyans)
    inks = np.zeros((len(cyans), printer.channels))
    inks[:, cmy] = np.c_[cyans, others, others]
    return printer.ink(inks)


def _strip(printer: ChartPrinter) -> Floats:
    """The substrate, each ink's solid and tints, the overprints of C, M and Y, and their greys."""
    inks = printer.inks
    single = np.eye(printer.channels)
    amounts = np.concatenate([0 * single[:1], single, *(tint * single for tint in _TINTS)])
    if not (printer.device.additive or set(inks) >= set(CMY)):
        return amounts
    cmy = [0, 1, 2] if printer.device.additive else [inks.index(ink) for ink in CMY]
    mixed = [single[cmy].sum(axis=0) - left_out for left_out in (*single[cmy], 0)]
    return np.concatenate([printer.ink(np.r_[amounts, mixed]), _greys(printer, cmy)])


def _mixture_strip(printer: ChartPrinter, mixture: Mixture) -> Floats:
    """The filler, each material alone and diluted, and each two in equal parts."""
    filler = printer.filler(mixture)
    single = mixture.project(np.eye(printer.channels))
    tints = [filler + tint * (single - filler) for tint in _TINTS]
    halves = [(one + other) / 2 for one, other in itertools.combinations(single, 2)]
    tonals = printer.rounded(np.vstack([filler, single, *tints, *halves]))
    return tonals[np.sort(np.unique(tonals, axis=0, return_index=True)[1])]


def design_chart(
    design: str, printer: PrinterLike = "cmyk", *, ink_limit: float | None = None, seed: int = 0
) -> Chart:
    """`design` is bc2 to bc99, cmykt-4000 or strip.

    Patches that break the ink limit, a total in percent, or the mixture are left out.

    >>> len(design_chart("bc3", "cmyk"))
    97
    """
    target = ChartPrinter.of(printer, ink_limit)
    if cube := re.fullmatch(r"bc([2-9]|[1-9][0-9])", design):
        tonals = _body_cube(int(cube[1]), target.channels)
    elif design == "cmykt-4000":
        tonals = _cmykt_4000(target.inks, seed)
    elif design == "strip" and target.mixture:
        tonals = _mixture_strip(target, target.mixture)
    elif design == "strip":
        tonals = target.rounded(_strip(target))
    else:
        raise InputError(f"`design={design}` is not strip, cmykt-4000 or a body cube such as bc4")
    return Chart.numbered(target, tonals[target.allows(tonals)])
