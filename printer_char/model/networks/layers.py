"""What the networks share.

A network is a pure function `respond(xp, params, tonals)`. Every parameter has the members as its
first axis. Tonals are (channels, n), or (members, channels, n) where each member has its own; the
result is the bands (members, bands, n) and alpha (members, n). Rows come last so that every
operation runs along contiguous memory, however few the channels.
"""

from typing import TypeAlias

from printer_char.arrays import Namespace, Tensor

Params: TypeAlias = dict[str, Tensor]


def dense(xp: Namespace, matrix: Tensor, inputs: Tensor) -> Tensor:
    """An affine layer whose bias is the matrix's last column."""
    outputs = xp.matmul(matrix[..., :-1], inputs)
    outputs += matrix[..., -1:]
    return outputs


def sigmoid(xp: Namespace, logits: Tensor) -> Tensor:
    return (1 + xp.tanh(logits / 2)) / 2
