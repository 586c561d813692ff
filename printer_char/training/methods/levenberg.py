"""Levenberg-Marquardt with Bayesian regularization, for one tanh layer and linear outputs.

The regularization is MacKay's, in the Gauss-Newton form of Foresee and Hagan (1997). The Jacobian
is never formed: outputs measured on the same patches share one small block of JᵀJ, and eliminating
those blocks leaves a system no larger than the hidden layer's weights.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from printer_char.arrays import Floats
from printer_char.model.networks import density
from printer_char.model.networks.layers import Params

_FIRST_DAMPING = 0.005
_MOST_DAMPING = 1e10
_DAMPING_FALL = 3
_DAMPING_RISE = 4
_LEAST_GAIN = 1e-5  # A step that lowers the objective by a smaller part than this is the last.


class Readings(NamedTuple):
    """Some of the network's outputs, on the patches where they were measured."""

    outputs: slice
    tonals: Floats  # (channels, n)
    values: Floats  # (outputs, n)


class Network(NamedTuple):
    params: Params  # Of one member, without the members' axis.
    decay: float  # The weight of the squared weights beside the squared errors: MacKay's α / β.


def _with_bias(rows: Floats) -> Floats:
    return np.vstack([rows, np.ones(rows.shape[1])])


def _count(readings: list[Readings]) -> int:
    return sum(group.values.size for group in readings)


def _squared_weights(params: Params) -> float:
    return sum(float(np.vdot(matrix, matrix)) for matrix in params.values())


def mean_squared_error(params: Params, readings: list[Readings]) -> float:
    errors = (density.outputs(np, params, g.tonals)[g.outputs] - g.values for g in readings)
    return sum(float(np.vdot(error, error)) for error in errors) / _count(readings)


class RowBlock(NamedTuple):
    """One group's part of JᵀJ. `a` is the hidden layer, and `s` its slope along each weight."""

    outputs: slice
    spread: Floats  # (outputs, hidden weights): each output's weight on that weight's unit.
    coupling: Floats  # spreadᵀ spread
    ss: Floats
    sa: Floats
    aa: Floats


@dataclass(frozen=True)
class NormalEquations:
    """JᵀJ and Jᵀe, where e is the errors."""

    blocks: list[RowBlock]
    gradient: Params

    @classmethod
    def at(cls, params: Params, readings: list[Readings]) -> "NormalEquations":
        blocks = []
        gradient = {name: np.zeros_like(matrix) for name, matrix in params.items()}
        for outputs, tonals, values in readings:
            inputs = _with_bias(density.centered(tonals))
            hidden = _with_bias(density.hidden_layer(np, params, tonals))
            rates = 1 - hidden[:-1] ** 2
            matrix = params["output"][outputs]
            errors = matrix @ hidden - values
            gradient["hidden"] += (rates * (matrix[:, :-1].T @ errors)) @ inputs.T
            gradient["output"][outputs] = errors @ hidden.T
            slopes = (rates[:, None] * inputs).reshape(params["hidden"].size, tonals.shape[1])
            spread = matrix[:, :-1].repeat(len(inputs), axis=1)
            products = slopes @ slopes.T, slopes @ hidden.T, hidden @ hidden.T
            blocks.append(RowBlock(outputs, spread, spread.T @ spread, *products))
        return cls(blocks, gradient)

    def _eliminate(self, ridge: float) -> tuple[Floats, list[Floats]]:
        """The Schur complement of the output weights in JᵀJ + ridge I, and each block's inverse."""
        inverses = [np.linalg.inv(b.aa + ridge * np.eye(len(b.aa))) for b in self.blocks]
        reduced = ridge * np.eye(self.gradient["hidden"].size)
        for block, inverse in zip(self.blocks, inverses, strict=True):
            reduced += block.coupling * (block.ss - block.sa @ inverse @ block.sa.T)
        return reduced, inverses

    def step(self, network: Network, damping: float) -> Params:
        """The weights w after the step -(JᵀJ + (decay + damping) I)⁻¹ (Jᵀe + decay w)."""
        params, decay = network
        reduced, inverses = self._eliminate(decay + damping)
        hidden, output = (self.gradient[k] + decay * params[k] for k in ("hidden", "output"))
        pull = hidden.ravel()
        moves = np.zeros_like(output)
        for block, inverse in zip(self.blocks, inverses, strict=True):
            pull = pull - (block.spread * (output[block.outputs] @ inverse @ block.sa.T)).sum(0)
        move = np.linalg.solve(reduced, pull)
        for block, inverse in zip(self.blocks, inverses, strict=True):
            rest = output[block.outputs] - (block.spread * move) @ block.sa
            moves[block.outputs] = rest @ inverse
        return {
            "hidden": params["hidden"] - move.reshape(hidden.shape),
            "output": params["output"] - moves,
        }

    def effective_weights(self, decay: float) -> float:
        """MacKay's γ, the weights that the data determine: N - decay tr (JᵀJ + decay I)⁻¹."""
        reduced, inverses = self._eliminate(decay)
        through = np.eye(len(reduced))
        determined = float(len(reduced))
        for block, inverse in zip(self.blocks, inverses, strict=True):
            passed = block.sa @ inverse
            through += block.coupling * (passed @ passed.T)
            determined += len(block.spread) * (len(inverse) - decay * np.trace(inverse))
        return float(determined - decay * np.trace(np.linalg.solve(reduced, through)))


def minimize(network: Network, readings: list[Readings], goal: float, steps: int) -> Network:
    """Take up to `steps` steps, until the mean squared error is at most `goal` or settles."""
    damping = _FIRST_DAMPING
    count = _count(readings)
    error = mean_squared_error(network.params, readings)
    for _ in range(steps):
        if error <= goal:
            break
        normal = NormalEquations.at(network.params, readings)
        before = count * error + network.decay * _squared_weights(network.params)
        while True:
            params = normal.step(network, damping)
            error = mean_squared_error(params, readings)
            size = _squared_weights(params)
            if (after := count * error + network.decay * size) < before:
                break
            if (damping := damping * _DAMPING_RISE) > _MOST_DAMPING:
                return network
        damping /= _DAMPING_FALL
        effective = normal.effective_weights(network.decay)
        network = Network(params, effective / max(count - effective, 1) * count * error / size)
        if after > (1 - _LEAST_GAIN) * before:
            break
    return network
