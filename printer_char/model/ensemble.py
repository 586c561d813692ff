"""An ensemble of networks, run in NumPy. Tonals here are (n, channels) on 0-1."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from printer_char.arrays import Floats, Ints, Namespace, Tensor
from printer_char.colorimetry.cielab import xyz_to_lab
from printer_char.colorimetry.difference import delta_e00
from printer_char.model.detail import band_shifts
from printer_char.model.networks import anchored, density, pdl
from printer_char.model.networks.layers import Params
from printer_char.threads import computed_once, in_parallel

Network = Callable[[Namespace, Params, Tensor], tuple[Tensor, Tensor]]
NETWORKS: dict[str, Network] = {
    "anchored": anchored.respond,
    "pdl": pdl.respond,
    "density": density.respond,
}
DETAIL = "detail"  # Among the weights, if at all: (members, 3, nodes) shifts of XYZ.
_SLOPE_STEP = 1e-6


@functools.cache
def _keep_freed_memory() -> None:
    """Stop glibc from handing each block's memory back, only to fault it in again for the next.

    It does that until it has seen a large allocation freed: M_MMAP_THRESHOLD in mallopt(3).
    """
    np.empty(30 << 20, np.uint8)


class Response(NamedTuple):
    """Bands are reflectances; for a Lab-only model, X, Y and Z over the white's."""

    bands: Floats  # (n, bands)
    alpha: Floats  # (n,)


def for_each_block(rows: int, work: Callable[[slice], None], size: int) -> None:
    """Call `work` on each block of rows, on several threads. It must not call this again."""
    _keep_freed_memory()
    in_parallel(work, [slice(start, start + size) for start in range(0, rows, size)])


@dataclass(frozen=True, eq=False)
class Ensemble:
    """`respond` and what is built on it answer for the whole. The rest asks the members."""

    network: str
    channels: int
    params: Params
    weights: Floats  # (bands, 3): from bands to XYZ on 0-100.
    ceiling: Floats  # (bands,): keeps predictions far from any patch physically possible.
    has_alpha: bool
    # One network that answers as the members' mean does, and so in its place.
    distilled: Params | None = field(default=None, kw_only=True)

    @property
    def members(self) -> int:
        return len(next(iter(self.params.values())))

    @property
    def block_rows(self) -> int:
        """Fewer queue for the interpreter lock, and more miss the cache."""
        return 8192 if self.served.members == 1 else 2048

    @property
    def precision(self) -> np.dtype[Any]:
        """That of the weights, which `respond_block` computes in."""
        weights: Floats = next(iter(self.params.values()))
        return weights.dtype

    @property
    def white(self) -> Floats:
        white: Floats = self.weights.sum(axis=0)
        return white

    def member(self, index: int) -> Self:
        params = {name: array[index : index + 1] for name, array in self.params.items()}
        return replace(self, params=params, distilled=None)

    @computed_once
    def served(self) -> "Ensemble":
        """The networks whose mean is the answer: the distilled one, or else the members."""
        if not self.distilled:
            return self
        detail = {DETAIL: self._detail[None]} if DETAIL in self.params else {}
        return replace(self, params=self.distilled | detail, distilled=None)

    @property
    def members_only(self) -> Self:
        return replace(self, distilled=None)

    def in_double_precision(self) -> "Ensemble":
        """The served networks."""
        served = self.served
        return replace(served, params={k: v.astype(float) for k, v in served.params.items()})

    def each_member(self, xp: Namespace, columns: Tensor) -> tuple[Tensor, Tensor]:
        """Bands (members, bands, n) and alpha (members, n), for tonals (channels, n)."""
        bands, alpha = NETWORKS[self.network](xp, self.params, columns)
        return self._detailed(xp, bands, columns), alpha

    @computed_once
    def _detail(self) -> Floats:
        return np.asarray(self.params[DETAIL].mean(axis=0))

    def _detailed(self, xp: Namespace, bands: Tensor, columns: Tensor) -> Tensor:
        if DETAIL not in self.params:
            return bands
        return xp.maximum(bands + band_shifts(xp, self._detail, self.weights, columns), 0.0)

    def within_limits(self, xp: Namespace, bands: Tensor, alpha: Tensor) -> tuple[Tensor, Tensor]:
        """Bands (..., bands, n) under the ceiling, and alpha on 0-1."""
        ceiling = self.ceiling[:, None].astype(self.precision)
        return xp.minimum(bands, ceiling), xp.clip(alpha, 0.0, 1.0)

    def _mean(self, tonals: Floats) -> tuple[Floats, Floats]:
        columns = np.ascontiguousarray(tonals.T, self.precision)
        bands, alpha = NETWORKS[self.network](np, self.params, columns)
        mean = bands[0] if len(bands) == 1 else bands.mean(axis=0)
        return self._detailed(np, mean, columns), alpha.mean(axis=0)

    def respond_block(self, tonals: Floats) -> Response:
        """For up to `block_rows` rows, on the calling thread."""
        bands, alpha = self.within_limits(np, *self.served._mean(tonals))
        return Response(bands.T, alpha)

    def respond(self, tonals: Floats) -> Response:
        """In single precision."""
        bands = np.empty((len(tonals), len(self.weights)), np.float32, order="F")  # As computed.
        alpha = np.empty(len(tonals), np.float32)

        def fill(rows: slice) -> None:
            bands[rows], alpha[rows] = self.respond_block(tonals[rows])

        for_each_block(len(tonals), fill, self.block_rows)
        return Response(bands, alpha)

    def lab_of(self, bands: Floats) -> Floats:
        lab: Floats = xyz_to_lab(bands @ self.weights, self.white)
        return lab

    def lab(self, tonals: Floats) -> Floats:
        return self.lab_of(self.respond(tonals).bands)

    def slopes(self, tonals: Floats, quantity: Callable[[Response], Floats]) -> Floats:
        """(n, ..., channels) of a quantity (n, ...), by differences in double precision."""
        exact = self.in_double_precision()
        shape = quantity(exact.respond_block(np.zeros((1, self.channels)))).shape[1:]
        slopes = np.empty((len(tonals), *shape, self.channels))

        def fill(rows: slice) -> None:
            for channel, step in enumerate(_SLOPE_STEP * np.eye(self.channels)):
                low, high = ((tonals[rows] + side * step).clip(0, 1) for side in (-1, 1))
                rise = quantity(exact.respond_block(high)) - quantity(exact.respond_block(low))
                slopes[rows, ..., channel] = (rise.T / (high - low)[:, channel]).T

        for_each_block(len(tonals), fill, self.block_rows)
        return slopes

    def held_out(self, tonals: Floats, folds: Ints) -> Response:
        """Each row from the member whose fold it is in; NaN where there is none."""
        bands = np.full((len(tonals), len(self.weights)), np.nan, np.float32)
        alpha = np.full(len(tonals), np.nan, np.float32)
        for index in range(self.members):
            rows = folds == index
            bands[rows], alpha[rows] = self.member(index).respond(tonals[rows])
        return Response(bands, alpha)

    def spread(self, tonals: Floats) -> Floats:
        """(n,) root-mean-square dE00 between the members and their mean."""
        spread = np.empty(len(tonals))

        def fill(rows: slice) -> None:
            bands = self.each_member(np, np.ascontiguousarray(tonals[rows].T, self.precision))[0]
            xyz = (self.weights.T.astype(np.float32) @ bands).swapaxes(1, 2)
            white = self.white.astype(np.float32)
            differences = delta_e00(xyz_to_lab(xyz, white), xyz_to_lab(xyz.mean(axis=0), white))
            spread[rows] = np.sqrt((differences**2).mean(axis=0))

        for_each_block(len(tonals), fill, self.members_only.block_rows)
        return spread
