"""The tables from device values to color."""

import numpy as np

from printer_char.arrays import Floats
from printer_char.icc.channels import ProfileChannels
from printer_char.icc.grids import Grid
from printer_char.icc.tags import encode_lab
from printer_char.rendering.black_point import with_black_at

_BACKGROUNDS = 60  # Printed recipes, over which each channel's steps of color are measured.
_BLOCK_ROWS = 1 << 16
_STRAIGHT = np.tile([0.0, 1.0], (3, 1))


def forward_tags(
    channels: ProfileChannels, nodes: int, perceptual_black: float
) -> dict[bytes, bytes]:
    """`perceptual_black` is the L* of black in the perceptual connection space."""
    destination = channels.destination
    printed = destination.model.printed[:, channels.kept]
    blank = np.tile(destination.white[channels.kept], (4, 1))
    backgrounds = np.r_[printed[:: -(-len(printed) // _BACKGROUNDS)], blank]
    grid = Grid.of_tonals(channels.relative_lab, backgrounds, nodes)
    points = grid.points()
    relative: Floats = np.empty((len(points), 3), np.float32)
    perceptual = np.empty_like(relative)
    for start in range(0, len(points), _BLOCK_ROWS):
        rows = slice(start, start + _BLOCK_ROWS)
        lab = channels.relative_lab(points[rows])
        relative[rows] = encode_lab(lab)
        stretched = destination.black.from_print(lab)
        perceptual[rows] = encode_lab(with_black_at(stretched, 0, perceptual_black))
    # Nodes beyond the ink limit are darker than black, and must be clipped after interpolation.
    mapped = grid.clipping_tag(perceptual, np.zeros(3), np.ones(3))
    return {b"A2B0": mapped, b"A2B1": grid.tag(relative, _STRAIGHT), b"A2B2": mapped}
