"""Readings that are far off, on a sheet that a model never saw."""

import numpy as np

from printer_char.arrays import Bools, Floats
from printer_char.colorimetry.difference import delta_e00
from printer_char.measurements.patches import Patches

_LEAST_DE00 = 2.5
_TIMES_THE_MEDIAN = 7


def confirmed(patches: Patches) -> Bools:
    """A reading that agrees with a repeat of its recipe is no misread."""
    recipes = patches.recipes
    agreed = np.zeros(len(patches), bool)
    order = np.lexsort((patches.lab[:, 0], recipes))
    first, second = order[:-1], order[1:]
    close = delta_e00(patches.lab[first], patches.lab[second]) < _LEAST_DE00 / 2
    agree = close & (recipes[first] == recipes[second])
    agreed[first[agree]] = agreed[second[agree]] = True
    return agreed


def outliers(patches: Patches, errors: Floats) -> Bools:
    """Where the dE00 of a patch that the model never saw is far beyond the sheet's usual."""
    limit = max(_LEAST_DE00, _TIMES_THE_MEDIAN * float(np.nanmedian(errors)))
    return (errors > limit) & ~confirmed(patches)
