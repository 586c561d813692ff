"""Adam with weight decay, run for small matrices in the eigenbases of their gradients.

That is SOAP (Vyas and others, 2024). It converges on smooth data as a second-order method does.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from printer_char.arrays import Floats, Namespace, Tensor
from printer_char.model.networks.layers import Params

_MOMENTUM = 0.95
_VARIANCE_MEMORY = 0.99
_COVARIANCE_MEMORY = 0.97
_EPSILON = 1e-8


class Rule(NamedTuple):
    """How one array of weights is moved."""

    rate: float = 1.0  # Times the learning rate.
    decay: float = 0.0  # Times the weight decay.
    rotated: bool = False


class State(NamedTuple):
    """Every array has the members as its first axis. Moments are kept in the rotated bases."""

    params: Params
    rest: Params  # What the weights decay toward.
    momentum: Params
    variance: Params
    row_covariance: Params
    column_covariance: Params
    row_basis: Params
    column_basis: Params
    steps: Tensor  # The number taken, for each member.

    def members(self, which: slice) -> "State":
        groups = ({name: array[which] for name, array in group.items()} for group in self[:-1])
        return State._make([*groups, self.steps[which]])


def join(states: Sequence[State]) -> State:
    *fields, steps = zip(*states, strict=True)
    groups = (
        {k: np.concatenate([part[k] for part in parts]) for k in parts[0]} for parts in fields
    )
    return State._make([*groups, np.concatenate(steps)])


def _diagonal(values: Floats) -> Floats:
    return values[..., None] * np.eye(values.shape[-1], dtype=np.float32)


def start(rules: Mapping[str, Rule], params: Params, rest: Params | None) -> State:
    zeros = {name: np.zeros_like(array) for name, array in params.items()}
    rotated = [name for name in params if rules.get(name, Rule()).rotated]
    matrices = (
        {name: _diagonal(zeros[name].sum(axis) + value) for name in rotated}
        for value, axis in ((0, -1), (0, -2), (1, -1), (1, -2))
    )
    steps = np.zeros(len(next(iter(params.values()))), np.float32)
    return State._make([params, rest or zeros, zeros, zeros, *matrices, steps])


def step(
    xp: Namespace,
    rules: Mapping[str, Rule],
    state: State,
    gradients: Params,
    rate: Tensor,
    decay: Tensor,
) -> State:
    def flip(matrix: Tensor) -> Tensor:
        return xp.swapaxes(matrix, -1, -2)

    steps = state.steps + 1
    unbias = xp.sqrt(1 - _VARIANCE_MEMORY ** steps[0]) / (1 - _MOMENTUM ** steps[0])
    params, momentum, variance = {}, {}, {}
    rows, columns = {}, {}
    for name, gradient in gradients.items():
        rule = rules.get(name, Rule())
        if rule.rotated:
            gradient = flip(state.row_basis[name]) @ gradient @ state.column_basis[name]
            rows[name] = _COVARIANCE_MEMORY * state.row_covariance[name] + gradient @ flip(gradient)
            columns[name] = (
                _COVARIANCE_MEMORY * state.column_covariance[name] + flip(gradient) @ gradient
            )
        momentum[name] = _MOMENTUM * state.momentum[name] + (1 - _MOMENTUM) * gradient
        variance[name] = (
            _VARIANCE_MEMORY * state.variance[name] + (1 - _VARIANCE_MEMORY) * gradient * gradient
        )
        move = unbias * momentum[name] / (xp.sqrt(variance[name]) + _EPSILON)
        if rule.rotated:
            move = state.row_basis[name] @ move @ flip(state.column_basis[name])
        pull = rule.decay * decay * (state.params[name] - state.rest[name])
        params[name] = state.params[name] - rule.rate * rate * (move + pull)
    return state._replace(
        params=params,
        momentum=momentum,
        variance=variance,
        row_covariance=rows,
        column_covariance=columns,
        steps=steps,
    )


def rotate(state: State) -> State:
    """Turn each basis, and what is kept in it, to the eigenvectors of its covariance.

    This runs in NumPy between the compiled runs of steps, since XLA's eigensolver is slow.
    """
    groups = ({name: np.asarray(array) for name, array in group.items()} for group in state[:-1])
    new = State._make([*groups, np.asarray(state.steps)])
    for name in new.row_basis:
        row_values, left = np.linalg.eigh(new.row_covariance[name])
        column_values, right = np.linalg.eigh(new.column_covariance[name])
        new.momentum[name] = left.mT @ new.momentum[name] @ right
        new.variance[name] = (left * left).mT @ new.variance[name] @ (right * right)
        new.row_covariance[name] = _diagonal(row_values)
        new.column_covariance[name] = _diagonal(column_values)
        new.row_basis[name] = new.row_basis[name] @ left
        new.column_basis[name] = new.column_basis[name] @ right
    return new
