"""The ink limit that applies when none is asked for."""

import math
from dataclasses import dataclass

import numpy as np

from printer_char.model.model import Model

# Between the L* of the trade's reference papers, and of their solid blacks.
_LEAST_BRIGHT_PAPER = 89  # Uncoated wood-free is 92 to 96, and newsprint 82 to 88.
_WEAKEST_COATED_BLACK = 24  # Coated papers reach 16 to 22, and others 27 to 37.
_WEAKEST_HEAT_SET_BLACK = 33  # Heat-set newsprint reaches 28 to 32, and cold-set 37.
# The totals of PSO Coated v3, PSO Uncoated v3, PSO SNP and IFRA26.
_TRADE_TOTALS = {
    "coated paper": 300,
    "uncoated paper": 300,
    "heat-set newsprint": 260,
    "cold-set newsprint": 240,
}


@dataclass(frozen=True)
class InkLimit:
    percent: float | None  # None is no limit.
    origin: str

    def __str__(self) -> str:
        return f"{'none' if self.percent is None else f'{self.percent:g} %'} ({self.origin})"


def kind_of_paper(paper_lightness: float, black_lightness: float) -> str:
    """By the L* of the paper and of solid black on it."""
    if black_lightness < _WEAKEST_COATED_BLACK:
        return "coated paper"
    if paper_lightness >= _LEAST_BRIGHT_PAPER:
        return "uncoated paper"
    heat_set = black_lightness < _WEAKEST_HEAT_SET_BLACK
    return "heat-set newsprint" if heat_set else "cold-set newsprint"


def _trade_limit(model: Model) -> InkLimit:
    inks = model.profile.channels
    black = np.equal(inks, "black") if "black" in inks else np.ones(len(inks))
    paper = kind_of_paper(*model.ensemble.lab(np.array([np.zeros(len(inks)), black]))[:, 0])
    printed = math.floor(round(100 * model.printed.sum(axis=1).max(), 3))
    if printed < _TRADE_TOTALS[paper]:
        return InkLimit(printed, "the most that the chart printed")
    return InkLimit(_TRADE_TOTALS[paper], f"usual for {paper}, which the chart looks like")


def default_ink_limit(model: Model) -> InkLimit:
    """The total in percent that applies when none is asked for, and where it comes from.

    It is the printer profile's, or else the measurement file's, or else the trade's for the kind of
    paper that the chart shows, but never more than the chart printed.
    """
    if model.device.additive:
        return InkLimit(None, "an RGB printer's driver limits its ink")
    if model.mixture:
        return InkLimit(None, str(model.mixture))
    if model.profile.ink_limit not in (None, model.device.ink_limit):
        return InkLimit(model.profile.ink_limit, f"from the printer profile {model.profile.name}")
    if model.device.ink_limit:
        return InkLimit(model.device.ink_limit, "declared by the measurement file")
    if model.profile.kind == "3d":
        return InkLimit(None, "a 3D printer's materials share each voxel")
    return _trade_limit(model)
