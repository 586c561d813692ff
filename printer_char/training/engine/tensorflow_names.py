"""TensorFlow's operations under NumPy's names, for the formulas that take `xp`.

`tf.experimental.numpy` would widen single precision, and takes far longer to trace.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from printer_char.arrays import Tensor

abs = tf.abs
arctan2 = tf.atan2
broadcast_to = tf.broadcast_to
clip = tf.clip_by_value
concatenate = tf.concat
cos = tf.cos
exp = tf.exp
floor = tf.floor
log = tf.math.log
matmul = tf.matmul
maximum = tf.maximum
mean = tf.reduce_mean
minimum = tf.minimum
mod = tf.math.floormod
reshape = tf.reshape
sign = tf.sign
sin = tf.sin
sqrt = tf.sqrt
square = tf.square
stack = tf.stack
sum = tf.reduce_sum
take = tf.gather
tanh = tf.tanh
transpose = tf.transpose
unstack = tf.unstack
where = tf.where


def array(values: Tensor, dtype: Any) -> Tensor:
    return tf.cast(values, dtype)


def split(values: Tensor, edges: Sequence[int], axis: int) -> list[Tensor]:
    return list(tf.split(values, np.diff([0, *edges, values.shape[axis]]), axis))


def swapaxes(values: Tensor, first: int, second: int) -> Tensor:
    order = list(range(len(values.shape)))
    order[first], order[second] = order[second], order[first]
    return tf.transpose(values, order)
