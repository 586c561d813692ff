"""What training asks of a deep-learning library."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from printer_char.arrays import Namespace, Tensor
from printer_char.threads import thread_count


class Engine(ABC):
    name: str
    xp: Namespace
    gpu: str | None  # The name of the GPU that it computes on, if it does.

    def __str__(self) -> str:
        return f"{self.device} with {self.name}"

    @property
    def device(self) -> str:
        return f"GPU ({self.gpu})" if self.gpu else "CPU"

    @property
    def lanes(self) -> int:
        """The copies of a program worth running at once, each on its share of the members."""
        return 1 if self.gpu else thread_count()

    @abstractmethod
    def compile(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """To one XLA program. The three methods below are for use inside one."""

    @abstractmethod
    def gradient(self, function: Callable[[Tensor], Tensor], at: Tensor) -> Tensor:
        """Of a scalar function of an array, or of a dict of arrays."""

    @abstractmethod
    def repeat(self, count: int, step: Callable[[Tensor, Any], Any], state: Any) -> Any:
        """The state after `step(index, state)` has been applied that many times."""

    @abstractmethod
    def uniform(self, shape: tuple[int, ...], seed: Tensor) -> Tensor:
        """Random numbers on 0-1, from a seed of two integers."""
