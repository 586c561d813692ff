"""Where in tonal space a chart has patches."""

import numpy as np

from printer_char.arrays import Bools, Floats
from printer_char.neighbors import nearest_distances

FAR = 0.4  # A Euclidean distance, in full channels.
_ROUNDING = 0.01  # Of a total of channels, each of which was rounded.
_SHARE_PATCHES = 128


def beyond_total(tonals: Floats, printed: Floats) -> Floats:
    """(n,) how far each sum of channels lies outside the printed ones, in full channels.

    Above them is more ink than any patch has. For an RGB printer, below them is.
    """
    ones = np.ones(printed.shape[1])
    totals = tonals @ ones
    known = printed @ ones
    beyond: Floats = np.abs(totals - totals.clip(known.min() - _ROUNDING, known.max() + _ROUNDING))
    return beyond


def far_from(tonals: Floats, printed: Floats) -> Bools:
    """(n,) true beyond the printed totals, and where no printed tonal is within `FAR`."""
    flagged = beyond_total(tonals, printed) > 0
    # A few patches vouch for most rows, so each later share of the chart meets fewer of them.
    unvouched = np.flatnonzero(~flagged)
    shares = -(-len(printed) // _SHARE_PATCHES)
    for share in range(shares):
        unvouched = unvouched[nearest_distances(tonals[unvouched], printed[share::shares]) > FAR]
        if not len(unvouched):
            break
    flagged[unvouched] = True
    return flagged
