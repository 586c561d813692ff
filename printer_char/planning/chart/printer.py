"""The printer that a chart is for, and the tonals that it may print."""

import itertools
from dataclasses import dataclass, replace

import numpy as np

from printer_char.arrays import Bools, Floats
from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.formats import limits
from printer_char.formats.channels import INK_LETTERS
from printer_char.measurements.patches import Device
from printer_char.model.model import Model
from printer_char.printer.profile import PrinterProfile
from printer_char.printer.profile_file import load_profile

PrinterLike = Model | PrinterProfile | PathLike  # Or a shipped profile's name.

_CMYK = ("cyan", "magenta", "yellow", "black")
_CAPITALS = {ink: letter for letter, ink in INK_LETTERS.items() if letter.isupper()}
_USUAL_INKS = 4  # In one recipe, however many the printer has.
_FULL = 0.05  # The share of printed channels that are full.


def _device_of(profile: PrinterProfile) -> Device:
    """The names and scales that measuring software expects."""
    inks = profile.channels
    limits.check(len(inks), limits.CHANNELS, "channels", f"--profile {profile.name}")
    if profile.kind == "rgb":
        return Device(("RGB_R", "RGB_G", "RGB_B"), 255, additive=True)
    if profile.kind == "3d" and set(inks) <= set(_CAPITALS):
        return Device(tuple(_CAPITALS[ink] for ink in inks), 255)
    if sorted(inks) == sorted(_CMYK):
        return Device(tuple(f"CMYK_{_CAPITALS[ink]}" for ink in _CMYK), 100)
    known = tuple(ink if ink in INK_LETTERS.values() else "" for ink in inks)
    names = tuple(f"{len(inks)}CLR_{number}" for number in range(1, len(inks) + 1))
    return Device(names, 100, known if any(known) else ())


@dataclass(frozen=True)
class Printer:
    device: Device  # With the ink limit in force.
    model: Model | None = None

    @classmethod
    def of(cls, printer: PrinterLike | Device, ink_limit: float | None) -> "Printer":
        """`ink_limit`, in percent, overrides the printer's own."""
        model = printer if isinstance(printer, Model) else None
        if isinstance(printer, Model):
            device, own = printer.device, printer.profile.ink_limit
        elif isinstance(printer, Device):
            device, own = printer, None
        else:
            profile = printer if isinstance(printer, PrinterProfile) else load_profile(printer)
            device, own = _device_of(profile), profile.ink_limit
        if ink_limit is not None and device.additive:
            raise InputError("--ink-limit is for inks; an RGB printer's driver sets its own")
        if ink_limit is not None and not 100 <= ink_limit < np.inf:
            raise InputError(f"--ink-limit {ink_limit:g} is not a total of 100 percent or more")
        limit = None if device.additive else ink_limit or own or device.ink_limit
        return cls(replace(device, ink_limit=limit), model)

    @property
    def channels(self) -> int:
        return len(self.device.channels)

    @property
    def _total(self) -> float:
        return (self.device.ink_limit or 100 * self.channels) / 100

    @property
    def _steps(self) -> float:
        """Whole device values, or whole percents where the scale is too coarse for that."""
        return self.device.scale if self.device.scale >= 100 else 100

    def ink(self, tonals: Floats) -> Floats:
        """Amounts of ink for tonals, and the other way round."""
        return 1 - tonals if self.device.additive else tonals

    def rounded(self, tonals: Floats) -> Floats:
        return np.asarray((tonals * self._steps).round() / self._steps)

    def allows(self, tonals: Floats) -> Bools:
        return np.asarray(tonals.sum(axis=1) <= self._total + 1e-9)

    def primaries(self) -> Floats:
        """Those within the ink limit, from the substrate to the most inks."""
        corners = sorted(itertools.product((0.0, 1.0), repeat=self.channels), key=sum)
        tonals = self.ink(np.array(corners))
        return tonals[self.allows(tonals)]

    def draw(self, count: int, rng: np.random.Generator) -> Floats:
        """Random tonals like those that jobs use: often with a channel empty, seldom many inks."""
        shape = (count, self.channels)
        inks = rng.uniform(0, 1 / (1 - _FULL), shape).clip(max=1)
        usual = _USUAL_INKS / self.channels
        inks *= rng.random(shape) < rng.uniform(0.55, 1.6, (count, 1)) * min(usual, 1)
        # What is over the limit goes to it or somewhat under it.
        room = self._total * rng.uniform(0.7, 1.1, count).clip(max=1)
        over = ~self.allows(inks)
        inks[over] *= (room[over] / inks[over].sum(axis=1))[:, None]
        return self.ink(np.floor(inks * self._steps + 1e-9) / self._steps)
