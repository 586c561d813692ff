"""What screening makes of a chart."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from printer_char.arrays import Bools, Floats, Ints
from printer_char.training.targets import Targets

LOST = -1  # In `Findings.readings`: no reading of the chart is this patch's.


class Step(NamedTuple):
    """A channel whose response jumps somewhere between two tonals on 0-1."""

    channel: int
    low: float
    high: float

    def beside(self, tonals: Floats, reach: float) -> Bools:
        """(n,) true for the tints in the step, or within `reach` of it toward the nearer end."""
        tones = tonals[:, self.channel].round(4)
        if self.low + self.high < 1:
            near = (self.low - reach < tones) & (tones < self.high)
        else:
            near = (self.low < tones) & (tones < self.high + reach)
        return np.asarray(near & (tones > 0) & (tones < 1))


class Stretch(NamedTuple):
    """Neighbors on the sheet that hold the readings of other patches."""

    fault: Literal["reversed", "slipped"]
    rows: Ints
    owners: Ints  # The patches that their readings belong to.

    @property
    def shift(self) -> int:
        """How many rows further on those lie, if it slipped."""
        return int(self.owners[0] - self.rows[0]) if self.fault == "slipped" else 0


@dataclass(frozen=True, eq=False)
class Findings:
    misread: Bools  # (n,): the reading is wrong, even once the stretches are put right.
    stretches: tuple[Stretch, ...] = ()
    steps: tuple[Step, ...] = ()

    @property
    def readings(self) -> Ints:
        """(n,) the row that holds each patch's reading, or `LOST`."""
        readings = np.arange(len(self.misread))
        for stretch in self.stretches:
            readings[stretch.rows] = LOST
        lacking = readings == LOST
        for _, rows, owners in self.stretches:
            readings[owners[lacking[owners]]] = rows[lacking[owners]]
        return readings

    @property
    def suspects(self) -> Bools:
        """(n,) true where the chart's own reading of a patch is not to be trusted."""
        return np.asarray(self.misread | (self.readings != np.arange(len(self.misread))))

    def mend(self, targets: Targets) -> Targets:
        """The chart to train on: each reading with its own patch, and no misread in use."""
        readings = self.readings
        patches = targets.patches
        read = patches.take(readings)
        mended = replace(patches, lab=read.lab, spectra=read.spectra, alpha=read.alpha)
        used = targets.used & ~self.misread & (readings != LOST)
        return replace(targets, patches=mended, bands=targets.bands[readings], used=used)
