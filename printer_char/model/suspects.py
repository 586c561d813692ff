"""Patches that were probably misread."""

import numpy as np

from printer_char.arrays import Bools, Floats
from printer_char.colorimetry.difference import delta_e00
from printer_char.measurements.patches import Patches
from printer_char.model.ensemble import Ensemble
from printer_char.neighbors import nearest_distances

_LEAST_DE00 = 2.5
_TIMES_THE_MEDIAN = 7
_TIMES_THE_SPREAD = 12
_DE00_A_CHANNEL_AWAY = 40
LEAST_MEMBERS = 5  # Fewer may agree by chance.


def _confirmed(patches: Patches) -> Bools:
    """A reading that agrees with a repeat of its recipe is no misread."""
    recipes, confirmed = patches.recipes, np.zeros(len(patches), bool)
    order = np.lexsort((patches.lab[:, 0], recipes))
    first, second = order[:-1], order[1:]
    close = delta_e00(patches.lab[first], patches.lab[second]) < _LEAST_DE00 / 2
    agree = close & (recipes[first] == recipes[second])
    confirmed[first[agree]] = confirmed[second[agree]] = True
    return confirmed


def outliers(patches: Patches, errors: Floats) -> Bools:
    """Where the dE00 of a patch that the model never saw is far beyond the sheet's usual."""
    limit = max(_LEAST_DE00, _TIMES_THE_MEDIAN * float(np.nanmedian(errors)))
    return (errors > limit) & ~_confirmed(patches)


def misreads(patches: Patches, ensemble: Ensemble) -> Bools:
    """Training patches whose reading lies far from where all the members agree it should be.

    Where the printer is merely hard to model, the members disagree about as much as they err.
    """
    tonals, ordinary = patches.tonals, ~patches.is_primary
    errors = delta_e00(ensemble.lab(tonals), patches.lab)
    limit = max(_LEAST_DE00, _TIMES_THE_MEDIAN * float(np.median(errors[ordinary])))
    doubt = _TIMES_THE_SPREAD * ensemble.spread(tonals)
    # Far from other patches the members may all be wrong alike.
    gaps = nearest_distances(tonals[~ordinary], tonals[ordinary])
    doubt[~ordinary] += _DE00_A_CHANNEL_AWAY * gaps**2
    far: Bools = errors > np.maximum(limit, doubt)
    return far & ~_confirmed(patches) & (ensemble.members >= LEAST_MEMBERS)
