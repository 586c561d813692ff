"""The deep-learning engine under Keras: TensorFlow, or JAX where it is asked for or alone."""

import functools
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

from printer_char.arrays import Namespace, Tensor
from printer_char.errors import InputError
from printer_char.threads import thread_count

DEVICES = ("auto", "cpu", "gpu")
_ENVIRONMENT = {
    "TF_CPP_MIN_LOG_LEVEL": "3",
    # Sharing operations this small among threads costs more than it gains; lanes use the cores.
    "TF_NUM_INTRAOP_THREADS": "1",
    # Take GPU memory as needed, rather than all of it.
    "TF_FORCE_GPU_ALLOW_GROWTH": "true",
    "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
}
# Choosing GPU kernels by timing them takes longer than training, and varies from run to run.
_XLA_FLAGS = "--xla_gpu_autotune_level=0 --xla_gpu_enable_triton_gemm=false"
_FIRST_PROGRAMS = {
    "tensorflow": "import tensorflow as tf; tf.function(tf.sin, jit_compile=True)(tf.ones(1))",
    "jax": "import jax; jax.numpy.sin(1.0)",
}


@dataclass(frozen=True)
class Engine:
    name: str
    device: str
    xp: Namespace
    compile: Callable[[Callable[..., Any]], Callable[..., Any]]  # To one XLA program.
    uniform: Callable[[tuple[int, ...], Tensor], Tensor]  # Of a shape, from two integers.
    lanes: int = 1  # Copies of a program worth running at once, each on its share of the members.

    def __str__(self) -> str:
        return f"{self.device} with {self.name}"

    @property
    def on_gpu(self) -> bool:
        return self.device != "CPU"


@contextmanager
def _silenced() -> Iterator[None]:
    """TensorFlow writes to descriptor 2 while it starts, whatever its log level."""
    sys.stderr.flush()
    kept = os.dup(2)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)


def _tensorflow(xp: Namespace, want_gpu: bool) -> Engine:
    import tensorflow as tf

    # Reduced-precision products would swamp finite differences.
    tf.config.experimental.enable_tensor_float_32_execution(False)
    gpus = tf.config.list_physical_devices("GPU") if want_gpu else []
    name = tf.config.experimental.get_device_details(gpus[0]).get("device_name") if gpus else None

    def compile_on_device(function: Callable[..., Any]) -> Callable[..., Any]:
        program = tf.function(function, jit_compile=True, autograph=False)

        def call(*arguments: Any) -> Any:
            with tf.device("GPU:0" if gpus else "CPU:0"):
                return program(*arguments)

        return call

    compile_on_device(lambda number: number + 1)(tf.constant(1.0))  # XLA announces its first.
    device, lanes = (f"GPU ({name})", 1) if gpus else ("CPU", thread_count())
    return Engine("tensorflow", device, xp, compile_on_device, tf.random.stateless_uniform, lanes)


def _jax(xp: Namespace, want_gpu: bool) -> Engine:
    import jax

    device = jax.devices(None if want_gpu else "cpu")[0]

    def compile_on_device(function: Callable[..., Any]) -> Callable[..., Any]:
        program = jax.jit(function)

        def call(*arguments: Any) -> Any:
            with jax.default_matmul_precision("highest"):
                return program(*jax.device_put(arguments, device))

        return call

    def uniform(shape: tuple[int, ...], seed: Tensor) -> Tensor:
        return jax.random.uniform(jax.random.fold_in(jax.random.key(seed[0]), seed[1]), shape)

    name = "CPU" if device.platform == "cpu" else f"GPU ({device.device_kind})"
    return Engine("jax", name, xp, compile_on_device, uniform)


def _check_flags(backend: str) -> None:
    """XLA ends the whole process on a flag that it dislikes, so another process tries them."""
    flags = {name: os.environ.get(name, "") for name in ("XLA_FLAGS", "TF_XLA_FLAGS")}
    # A parent process may have set ours.
    given = [f"{name}={value}" for name, value in flags.items() if value not in ("", _XLA_FLAGS)]
    if not given:
        return
    words = [sys.executable, "-c", _FIRST_PROGRAMS[backend]]
    tried = subprocess.run(words, capture_output=True, text=True, errors="replace", check=False)
    if tried.returncode:
        complaints = [line for line in tried.stderr.splitlines() if "flag" in line.lower()]
        reason = complaints[0].partition("] ")[2] if complaints else "it gives no reason"
        raise InputError(
            f"{backend} does not start with {' and '.join(given)}; correct or unset that\n{reason}"
        )


@functools.cache
def _prepare() -> None:
    """Choose the backend and set its variables, which Keras reads as it is imported."""
    if os.environ.get("KERAS_BACKEND") != "jax":
        os.environ["KERAS_BACKEND"] = "tensorflow" if find_spec("tensorflow") else "jax"
    if not find_spec(os.environ["KERAS_BACKEND"]):
        raise InputError("JAX is not installed; add the jax extra, or unset KERAS_BACKEND")
    for name, value in _ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    _check_flags(os.environ["KERAS_BACKEND"])
    theirs = os.environ.get("XLA_FLAGS", "").strip()
    # Of two values for a flag the later holds. A variable with no dash first names a file of flags.
    if _XLA_FLAGS not in theirs and (not theirs or theirs.startswith("-")):
        os.environ["XLA_FLAGS"] = f"{_XLA_FLAGS} {theirs}".strip()


@functools.cache
def load_engine(device: str = "auto") -> Engine:
    if device not in DEVICES:
        raise InputError(f"`device={device}` is not one of {', '.join(DEVICES)}")
    _prepare()
    with _silenced():
        import keras

        start = {"tensorflow": _tensorflow, "jax": _jax}[keras.backend.backend()]
        engine = start(keras.ops, device != "cpu")
    if device == "gpu" and not engine.on_gpu:
        raise InputError(
            f"`device=gpu`: {engine.name} finds no GPU; install the gpu extra, or use `device=cpu`"
        )
    return engine
