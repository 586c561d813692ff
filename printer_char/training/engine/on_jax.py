"""The engine that starts sooner, and reaches newer GPUs."""

from collections.abc import Callable
from typing import Any

import jax

from printer_char.arrays import Tensor
from printer_char.training.engine.base import Engine
from printer_char.training.engine.programs import program_folder


class OnJax(Engine):
    name = "jax"
    xp = jax.numpy

    def __init__(self, want_gpu: bool) -> None:
        # Otherwise the lanes' programs queue for one thread.
        jax.config.update("jax_cpu_enable_async_dispatch", False)
        if not jax.config.jax_compilation_cache_dir and (folder := program_folder(self.name)):
            jax.config.update("jax_compilation_cache_dir", str(folder))
            jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
        self._device = jax.devices(None if want_gpu else "cpu")[0]
        self.gpu = None if self._device.platform == "cpu" else self._device.device_kind

    def compile(self, function: Callable[..., Any]) -> Callable[..., Any]:
        program = jax.jit(function)

        def call(*arguments: Any) -> Any:
            with jax.default_matmul_precision("highest"):
                return program(*jax.device_put(arguments, self._device))

        return call

    def gradient(self, function: Callable[[Tensor], Tensor], at: Tensor) -> Tensor:
        return jax.grad(function)(at)

    def repeat(self, count: int, step: Callable[[Tensor, Any], Any], state: Any) -> Any:
        return jax.lax.fori_loop(0, count, step, state)

    def uniform(self, shape: tuple[int, ...], seed: Tensor) -> Tensor:
        return jax.random.uniform(jax.random.fold_in(jax.random.key(seed[0]), seed[1]), shape)
