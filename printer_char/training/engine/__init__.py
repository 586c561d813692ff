"""The deep-learning engine: TensorFlow, or JAX where it is asked for or alone."""

import functools
import gc
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from printer_char.errors import InputError
from printer_char.threads import thread_count
from printer_char.training.engine.base import Engine as Engine

DEVICES = ("auto", "cpu", "gpu")
_ENVIRONMENT = {
    "TF_CPP_MIN_LOG_LEVEL": "3",
    # Take GPU memory as needed, rather than all of it.
    "TF_FORCE_GPU_ALLOW_GROWTH": "true",
    "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
}
# Choosing GPU kernels by timing them takes longer than training, and varies from run to run.
_XLA_FLAGS = "--xla_gpu_autotune_level=0 --xla_gpu_enable_triton_gemm=false"
_starting = threading.Lock()  # Charts that train side by side share one engine.
_FIRST_PROGRAMS = {
    "tensorflow": "import tensorflow as tf; tf.function(tf.sin, jit_compile=True)(tf.ones(1))",
    "jax": "import jax; jax.numpy.sin(1.0)",
}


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


@contextmanager
def _without_collecting() -> Iterator[None]:
    """An engine's import makes a million objects and no garbage. Searching them costs a fifth."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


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
def _prepare() -> str:
    """The engine's name, once the variables are set that it reads as it is imported."""
    wants_jax = os.environ.get("KERAS_BACKEND") == "jax"
    name = "tensorflow" if find_spec("tensorflow") and not wants_jax else "jax"
    if not find_spec(name):
        raise InputError("JAX is not installed; add the jax extra, or unset KERAS_BACKEND")
    # Sharing operations this small among threads costs more than it gains: each lane gets one.
    threads = {"TF_NUM_INTRAOP_THREADS": str(thread_count())}
    for variable, value in (_ENVIRONMENT | threads).items():
        os.environ.setdefault(variable, value)
    _check_flags(name)
    theirs = os.environ.get("XLA_FLAGS", "").strip()
    # Of two values for a flag the later holds. A variable with no dash first names a file of flags.
    if _XLA_FLAGS not in theirs and (not theirs or theirs.startswith("-")):
        os.environ["XLA_FLAGS"] = f"{_XLA_FLAGS} {theirs}".strip()
    return name


@functools.cache
def _start(name: str, want_gpu: bool) -> Engine:
    with _silenced(), _without_collecting():
        if name == "jax":
            from printer_char.training.engine.on_jax import OnJax

            return OnJax(want_gpu)
        from printer_char.training.engine.on_tensorflow import OnTensorFlow

        return OnTensorFlow(want_gpu)


def load_engine(device: str = "auto") -> Engine:
    if device not in DEVICES:
        raise InputError(f"`device={device}` is not one of {', '.join(DEVICES)}")
    with _starting:
        engine = _start(_prepare(), device != "cpu")
    if device == "gpu" and not engine.gpu:
        raise InputError(
            f"`device=gpu`: {engine.name} finds no GPU; install the gpu extra, or use `device=cpu`"
        )
    return engine
