"""The table from sRGB and alpha to tonals that a printer's driver interpolates."""

from typing import Unpack

import numpy as np

from printer_char.errors import InputError
from printer_char.files import PathLike, atomic_output
from printer_char.formats import fields
from printer_char.formats.hdf5 import Data, write_archive
from printer_char.model.model import Model
from printer_char.outputs import check_output
from printer_char.rendering.destination import Destination, table_separator
from printer_char.rendering.intents import intent_named
from printer_char.rendering.rgb_table import alpha_axis, rgb_table
from printer_char.rendering.source import SRGB
from printer_char.separation.limits import InkLimit
from printer_char.separation.separate import Inking

_ALPHA_NODES = 11
_MOST_NODES = 65
_MOST_ENTRIES = 1_500_000  # Solving takes about a kilobyte of memory for each.
_AXES = ("red", "green", "blue", "alpha")


def _check_size(nodes: int, alpha_nodes: int) -> None:
    for name, count, least in (("nodes", nodes, 2), ("alpha_nodes", alpha_nodes, 1)):
        if count not in range(least, _MOST_NODES + 1):
            raise InputError(
                f"`{name}={count}` is not a whole number from {least} to {_MOST_NODES}"
            )
    if nodes**3 * alpha_nodes > _MOST_ENTRIES:
        raise InputError(
            f"the table would have {nodes**3 * alpha_nodes:,} entries, and {_MOST_ENTRIES:,} is "
            "the limit; lower `nodes` or `alpha_nodes`"
        )


def write_lut(
    model: Model,
    output: PathLike,
    *,
    intent: str = "relative",
    nodes: int = 33,
    alpha_nodes: int | None = None,
    materials: bool = False,
    force: bool = False,
    **inking: Unpack[Inking],
) -> InkLimit:
    """Write an HDF5 file whose `tonals` are (red, green, blue, alpha, channels) device values.

    Each axis has a dataset of its nodes on 0-1. A model with alpha has 11 nodes of it by default;
    a single node is the opaque print. `materials` adds that dataset, of ratios that sum to 1.
    Returns the ink limit that applied.
    """
    rendering = intent_named(intent)
    separator = table_separator(model, inking)
    if alpha_nodes is None:
        alpha_nodes = _ALPHA_NODES if model.has_alpha else 1
    _check_size(nodes, alpha_nodes)
    if materials and model.profile.kind != "3d":
        raise InputError(f"`materials=True` is for 3D printers, and this is {model.profile.kind}")
    check_output(output, "lut", force=force)

    destination = Destination.of(separator, with_alpha=alpha_nodes > 1)
    tonals = rgb_table(destination, SRGB, rendering, nodes, alpha_nodes)
    scale = model.device.scale
    about = {"source": SRGB.name, "intent": intent.lower()}
    contents = {
        "tonals": Data(np.float32(tonals * scale), f"0-{scale:g}", (*_AXES, "channels"), about),
        "channels": Data(model.device.channels),
        **{axis: Data(np.linspace(0, 1, nodes), "0-1") for axis in _AXES[:3]},
        "alpha": Data(alpha_axis(alpha_nodes), "0-1"),
    }
    if materials:
        ratios = model.predict(tonals.reshape(-1, tonals.shape[-1]), scale=1).materials
        ratios = np.asarray(ratios, np.float32).reshape(*tonals.shape[:-1], -1)
        contents["materials"] = Data(ratios, "0-1", (*_AXES, "material_names"), about)
        contents["material_names"] = Data(fields.materials(model.profile.channels).names)
    with atomic_output(output) as scratch:
        write_archive(scratch, "lut", contents)
    return separator.ink_limit
