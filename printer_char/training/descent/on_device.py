"""An ensemble that answers on a GPU, for the millions of tonals in an audit."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from printer_char.arrays import Floats, Tensor
from printer_char.model.ensemble import NETWORKS, Ensemble
from printer_char.model.networks.layers import Params
from printer_char.training.engine import Engine


@functools.cache
def _program(engine: Engine, network: str) -> Callable[..., list[Tensor]]:
    def mean(params: Params, columns: Tensor) -> list[Tensor]:
        return [engine.xp.mean(part, 0) for part in NETWORKS[network](engine.xp, params, columns)]

    return engine.compile(mean)


@dataclass(frozen=True, eq=False)
class OnDevice(Ensemble):
    engine: Engine

    @classmethod
    def of(cls, ensemble: Ensemble, engine: Engine) -> Self:
        parts = {field.name: getattr(ensemble, field.name) for field in fields(Ensemble)}
        return cls(**parts, engine=engine)

    @property
    def block_rows(self) -> int:
        return 1 << 14

    def _mean(self, tonals: Floats) -> tuple[Floats, Floats]:
        columns = np.zeros((self.channels, self.block_rows), np.float32)  # One shape, one program.
        columns[:, : len(tonals)] = tonals.T
        bands, alpha = map(np.asarray, _program(self.engine, self.network)(self.params, columns))
        return bands[:, : len(tonals)], alpha[: len(tonals)]
