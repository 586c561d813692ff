"""A model's channels as an ICC profile has them, and how its tables hold their values."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from printer_char.arrays import Bools, Floats
from printer_char.errors import InputError
from printer_char.icc import tags
from printer_char.icc.grids import Grid
from printer_char.rendering.destination import Destination
from printer_char.separation.preferences import PROCESS_INKS
from printer_char.separation.separate import Separator

_ROUNDING = 1e-4  # Of the total, for 16-bit values.
_MOST_CHANNELS = 8
_SPACES = {PROCESS_INKS: "CMYK", PROCESS_INKS[:3]: "CMY"}


@dataclass(frozen=True, eq=False)
class ProfileChannels:
    """Extra channels that are fixed are left out."""

    separator: Separator

    @cached_property
    def kept(self) -> Bools:
        model = self.separator.model
        process = np.isin(model.profile.channels, PROCESS_INKS)
        return self.separator.space.free | model.device.additive | process

    @property
    def inks(self) -> tuple[str, ...]:
        inks = self.separator.model.profile.channels
        return tuple(ink for ink, kept in zip(inks, self.kept, strict=True) if kept)

    @property
    def space(self) -> str:
        if self.separator.model.device.additive:
            return "RGB"
        return "GRAY" if len(self.inks) == 1 else _SPACES.get(self.inks, f"{len(self.inks)}CLR")

    @cached_property
    def destination(self) -> Destination:
        return Destination.of(self.separator)

    def check_count(self) -> None:
        if len(self.inks) > _MOST_CHANNELS:
            raise InputError(
                f"a profile takes up to {_MOST_CHANNELS} channels, not {len(self.inks)}; "
                "`fix` leaves out any but cyan, magenta, yellow and black"
            )

    def relative_lab(self, tonals: Floats) -> Floats:
        """(n, 3) for the kept channels' tonals (n, kept)."""
        full = np.tile(self.separator.space.low, (len(tonals), 1))
        full[:, self.kept] = tonals
        mixture = self.separator.model.mixture
        return self.destination.inversion.press.relative_lab(
            mixture.project(full) if mixture else full
        )

    def colorant_table(self) -> bytes:
        solids = self.relative_lab(np.eye(len(self.inks)))
        return tags.colorant_table([ink.title() for ink in self.inks], solids)

    def _under_the_total(self, tonals: Floats) -> Floats:
        """So that no mix of nodes passes the limit, what runs past a full ink counts toward it."""
        space = self.destination.inversion.space
        if space.exact:
            return space.confine(tonals)
        low = space.low[:, None]
        room = max(space.total - _ROUNDING - space.low.sum(), 0)
        inked = tonals.clip(low, space.high[:, None]) - low
        inked *= (room / np.maximum(inked.sum(axis=0), 1e-9)).clip(max=1)
        over = (tonals - space.high[:, None]).clip(0) * space.free[:, None]
        over *= ((room - inked.sum(axis=0)) / np.maximum(over.sum(axis=0), 1e-9)).clip(0, 1)
        return np.where(tonals < low, tonals, low + inked + over)

    def tag(self, grid: Grid, table: Floats) -> bytes:
        """For tonals (channels, *nodes) that run on past their bounds."""
        space = self.destination.inversion.space
        tonals = self._under_the_total(table.reshape(len(table), -1))[self.kept]
        low = space.low[self.kept]
        high = space.high[self.kept]
        if self.space == "GRAY":  # There 0 is the solid.
            return grid.clipping_tag(1 - tonals.T, 1 - high, 1 - low)
        return grid.clipping_tag(tonals.T, low, high)
