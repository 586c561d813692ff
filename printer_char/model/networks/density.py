"""Milder, Tarasov and Tyagunov's network: one hidden layer that gives spectral density."""

from math import log

import numpy as np

from printer_char.arrays import Floats, Namespace, Tensor
from printer_char.model.networks.layers import Params, dense

DARKEST = 1e-3  # Below this a reading is noise, and at or below zero it has no density.


def to_density(reflectance: Floats) -> Floats:
    """The second of the two equations numbered 4."""
    density: Floats = -np.log10(reflectance.clip(DARKEST))
    return density


def to_reflectance(xp: Namespace, density: Tensor) -> Tensor:
    """Equation 5, which no density can make negative."""
    return xp.exp(-log(10) * density)


def centered(tonals: Tensor) -> Tensor:
    return 2 * tonals - 1


def hidden_layer(xp: Namespace, params: Params, tonals: Tensor) -> Tensor:
    return xp.tanh(dense(xp, params["hidden"], centered(tonals)))


def outputs(xp: Namespace, params: Params, tonals: Tensor) -> Tensor:
    """The density of each band, and then alpha."""
    return dense(xp, params["output"], hidden_layer(xp, params, tonals))


def respond(xp: Namespace, params: Params, tonals: Tensor) -> tuple[Tensor, Tensor]:
    values = outputs(xp, params, tonals)
    return to_reflectance(xp, values[:, :-1]), values[:, -1]
