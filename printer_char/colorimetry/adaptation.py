"""The Bradford transform, by which ICC profiles carry a color from one white to another."""

import numpy as np

from printer_char.arrays import Floats

_CONES = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])


def bradford(source_white: Floats, target_white: Floats) -> Floats:
    """(3, 3): `xyz @ bradford(...)` is the color that looks the same under the target's white."""
    gains = (_CONES @ target_white) / (_CONES @ source_white)
    return np.linalg.solve(_CONES, gains[:, None] * _CONES).T
