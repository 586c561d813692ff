"""Tonals at even nodes of a source's red, green and blue, and of alpha."""

import numpy as np

from printer_char.arrays import Floats
from printer_char.neighbors import nearest
from printer_char.rendering.destination import Destination
from printer_char.rendering.intents import Intent
from printer_char.rendering.pins import pinned
from printer_char.rendering.source import RgbSpace
from printer_char.threads import one_blas_thread

_SHARPEST_BEND = 0.1  # Of a channel: the largest second difference, in a table of 33 nodes or more.
_EASED_TO = 0.8  # Of that. Aiming below the limit reaches it in a few rounds.
_MOST_ROUNDS = 200


def _without_sharp_bends(table: Floats) -> Floats:
    """Where recipes turn too sharply along red, green or blue, nodes move toward their neighbors.

    A node stays between its neighbors, so it keeps to any limit that they keep to.
    """
    limit = _SHARPEST_BEND * max(32 / (len(table) - 1), 1) ** 2
    eased = table.copy()
    for _ in range(_MOST_ROUNDS):
        sharpest = 0.0
        for axis in range(3):
            along = np.moveaxis(eased, axis, 0)
            bends = np.diff(along, 2, axis=0)
            sizes = np.abs(bends).max(axis=-1, initial=0)
            sharp = sizes > _EASED_TO * limit
            share = (1 - _EASED_TO * limit / sizes[sharp]) / 3
            along[1:-1][sharp] += share[:, None] * bends[sharp]
            sharpest = max(sharpest, sizes.max(initial=0))
        if sharpest < (1 + _EASED_TO) / 2 * limit:
            break
    return eased


def alpha_axis(count: int) -> Floats:
    """A single node is opaque."""
    return np.linspace(1, 0, count)[::-1]


def rgb_table(
    destination: Destination, source: RgbSpace, intent: Intent, nodes: int, alpha_nodes: int = 1
) -> Floats:
    """(nodes, nodes, nodes, alpha_nodes, channels) on 0-1.

    With several nodes of alpha, the destination must be one that matches alpha.
    """
    cube = (nodes,) * 3
    lab = source.to_lab(np.indices(cube).reshape(3, -1).T / (nodes - 1))
    alpha = np.tile(alpha_axis(alpha_nodes), len(lab)) if alpha_nodes > 1 else None
    with one_blas_thread():
        table = intent.table(
            destination, source, lab.repeat(alpha_nodes, axis=0), (*cube, alpha_nodes), alpha
        )
    opaque = table[..., -1]
    if alpha is None and (pins := intent.pins(destination, source)):
        nearest_nodes = nearest(pins.lab, lab)[1][:, 0]
        opaque = pinned(opaque, 1.0 * np.array(np.unravel_index(nearest_nodes, cube)), pins)
    table[..., -1] = intent.with_true_ends(destination, opaque, lab)
    tonals = destination.inversion.space.confine(table.reshape(len(table), -1))
    return _without_sharp_bends(tonals.T.reshape(*cube, alpha_nodes, -1))
