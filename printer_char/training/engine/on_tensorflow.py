"""The default engine."""

import os
from collections.abc import Callable
from typing import Any

import tensorflow as tf

from printer_char.arrays import Tensor
from printer_char.training.engine import tensorflow_names
from printer_char.training.engine.base import Engine
from printer_char.training.engine.programs import program_folder


class OnTensorFlow(Engine):
    name = "tensorflow"
    xp = tensorflow_names

    def __init__(self, want_gpu: bool) -> None:
        # Reduced-precision products would swamp finite differences.
        tf.config.experimental.enable_tensor_float_32_execution(False)
        theirs = os.environ.get("TF_XLA_FLAGS", "")
        if not theirs and (folder := program_folder(self.name)) and '"' not in str(folder):
            # An entry does not say which GPU it is for, so only the CPU's are kept.
            os.environ["TF_XLA_FLAGS"] = (
                f'--tf_xla_persistent_cache_directory="{folder.as_posix()}" '
                "--tf_xla_persistent_cache_device_types=CPU"
            )
        gpus = tf.config.list_physical_devices("GPU") if want_gpu else []
        details = tf.config.experimental.get_device_details(gpus[0]) if gpus else {}
        self.gpu = details.get("device_name", "unnamed") if gpus else None
        # XLA reads its flags for its first program, which it also announces.
        self.compile(lambda number: number + 1)(tf.constant(1.0))
        if not theirs:
            os.environ.pop("TF_XLA_FLAGS", None)  # A child process checks the folder for itself.

    def compile(self, function: Callable[..., Any]) -> Callable[..., Any]:
        program = tf.function(function, jit_compile=True, autograph=False)

        def call(*arguments: Any) -> Any:
            with tf.device("GPU:0" if self.gpu else "CPU:0"):
                return program(*arguments)

        return call

    def gradient(self, function: Callable[[Tensor], Tensor], at: Tensor) -> Tensor:
        slopes = tf.gradients(function(at), tf.nest.flatten(at), unconnected_gradients="zero")
        return tf.nest.pack_sequence_as(at, [tf.convert_to_tensor(slope) for slope in slopes])

    def repeat(self, count: int, step: Callable[[Tensor, Any], Any], state: Any) -> Any:
        _, last = tf.while_loop(
            lambda index, _: index < count,
            lambda index, state: (index + 1, step(index, state)),
            (0, state),
        )
        return last

    def uniform(self, shape: tuple[int, ...], seed: Tensor) -> Tensor:
        return tf.random.stateless_uniform(shape, seed)
