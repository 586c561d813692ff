"""The printer that a chart is for, and the tonals that it may print."""

import itertools
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from printer_char.arrays import Bools, Floats
from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.formats import limits
from printer_char.formats.channels import INK_LETTERS, named_inks
from printer_char.measurements.mixtures import Mixture, find_mixture
from printer_char.measurements.patches import Device
from printer_char.model.model import Model
from printer_char.planning.chart.spreading import MIXING_STAND_INS, STAND_INS, rarity, shuffled_by
from printer_char.printer.profile import PrinterProfile
from printer_char.printer.profile_file import load_profile

PrinterLike = Model | PrinterProfile | PathLike  # Or a shipped profile's name.

_CMYK = ("cyan", "magenta", "yellow", "black")
_CAPITALS = {ink: letter for letter, ink in INK_LETTERS.items() if letter.isupper()}
_USUAL_INKS = 4  # In one recipe, however many the printer has.
_FULL = 0.05  # The share of printed channels that are full.
_DRAWS_PER_RECIPE = 10  # Of a 3D printer, from which those of rare colors are kept.
_ROUNDING = 1e-9


def _device_of(profile: PrinterProfile) -> Device:
    """The names and scales that measuring software expects."""
    inks = profile.channels
    limits.check(len(inks), limits.CHANNELS, "channels", f"`profile={profile.name}`")
    if profile.kind == "rgb":
        return Device(("RGB_R", "RGB_G", "RGB_B"), 255, additive=True)
    if (profile.mixture or profile.kind == "3d") and set(inks) <= set(_CAPITALS):
        return Device(tuple(_CAPITALS[ink] for ink in inks), 100 if profile.mixture else 255)
    if sorted(inks) == sorted(_CMYK):
        return Device(tuple(f"CMYK_{_CAPITALS[ink]}" for ink in _CMYK), 100)
    known = tuple(ink if ink in INK_LETTERS.values() else "" for ink in inks)
    names = tuple(f"{len(inks)}CLR_{number}" for number in range(1, len(inks) + 1))
    return Device(names, 100, known if any(known) else ())


def _limited(device: Device, asked: float | None, own: float | None) -> Device:
    """The device with the ink limit in force."""
    if asked is not None and device.additive:
        raise InputError("`ink_limit` is for inks; an RGB printer's driver sets its own")
    if asked is not None and not 100 <= asked < np.inf:
        raise InputError(f"`ink_limit={asked:g}` is not a total of 100 percent or more")
    return replace(device, ink_limit=None if device.additive else asked or own or device.ink_limit)


@dataclass(frozen=True)
class ChartPrinter:
    device: Device  # With the ink limit in force.
    is_3d: bool
    mixture: Mixture | None = None
    model: Model | None = None

    def __post_init__(self) -> None:
        if self.mixture and self.mixture.total > self._total + _ROUNDING:
            raise InputError(f"`ink_limit={self.device.ink_limit:g}` is too low: {self.mixture}")

    @classmethod
    def behind(cls, device: Device, tonals: Floats, ink_limit: float | None) -> Self:
        """The printer that an existing chart was made for."""
        mixture = find_mixture(device, tonals)
        is_3d = bool(mixture) or "clear" in named_inks(device)
        return cls(_limited(device, ink_limit, None), is_3d, mixture)

    @classmethod
    def of(cls, printer: PrinterLike, ink_limit: float | None) -> Self:
        """`ink_limit`, in percent, overrides the printer's own."""
        if isinstance(printer, Model):
            device = _limited(printer.device, ink_limit, printer.profile.ink_limit)
            is_3d = bool(printer.mixture) or printer.profile.kind == "3d"
            return cls(device, is_3d, printer.mixture, printer)
        profile = printer if isinstance(printer, PrinterProfile) else load_profile(printer)
        device = _limited(_device_of(profile), ink_limit, profile.ink_limit)
        return cls(device, bool(profile.mixture) or profile.kind == "3d", profile.mixture)

    @property
    def channels(self) -> int:
        return len(self.device.channels)

    @property
    def inks(self) -> tuple[str, ...]:
        return self.model.profile.channels if self.model else named_inks(self.device)

    @property
    def printed(self) -> Floats:
        """(n, channels) the tonals that a model has learned from."""
        return self.model.printed if self.model else np.empty((0, self.channels))

    @property
    def _total(self) -> float:
        """A model's chart may have kept to a limit that its file does not state."""
        printed = self.model.total_ink if self.model else None
        return (self.device.ink_limit or max(printed or 100 * self.channels, 100)) / 100

    @property
    def _steps(self) -> float:
        """Whole device values, or whole percents where the scale is too coarse for that."""
        return self.device.scale if self.device.scale >= 100 else 100

    def ink(self, tonals: Floats) -> Floats:
        """Amounts of ink for tonals, and the other way round."""
        return 1 - tonals if self.device.additive else tonals

    def rounded(self, tonals: Floats) -> Floats:
        """In whole device values. Shares round as running totals, which keeps their sum."""
        if self.mixture:
            totals = (tonals.cumsum(axis=1) * self._steps).round()
            return np.asarray(np.diff(totals, prepend=0) / self._steps)
        return np.asarray((tonals * self._steps).round() / self._steps)

    def allows(self, tonals: Floats) -> Bools:
        if self.mixture:
            return self.mixture.holds(tonals)
        return np.asarray(tonals.sum(axis=1) <= self._total + _ROUNDING)

    def filler(self, mixture: Mixture) -> Floats:
        """(channels,) what a mixture's colorants are diluted with: white, or the nearest to it."""
        whiteness = [{"white": 2, "clear": 1}.get(ink, 0) for ink in self.inks]
        return mixture.project(np.array(whiteness, float) * mixture.exact)

    def primaries(self) -> Floats:
        """Those within the ink limit, from the substrate to the most inks."""
        corners = sorted(itertools.product((0.0, 1.0), repeat=self.channels), key=sum)
        tonals = self.ink(np.array(corners))
        return tonals[self.allows(tonals)]

    def places(self, tonals: Floats) -> Floats:
        """Tonals in a space where color changes evenly. A colorant's first percents do the most."""
        return np.sqrt(tonals) if self.mixture else tonals

    def usage(self, tonals: Floats) -> Floats:
        """(n,) how much each of these recipes matters: for a 3D printer, as its color is rare."""
        if not self.is_3d:
            return np.ones(len(tonals))
        if self.model:
            predicted = self.model.predict(tonals, scale=1)
            alpha = predicted.alpha if self.model.has_alpha else np.ones(len(tonals))
            return rarity(np.c_[predicted.lab, alpha])
        stand_ins = MIXING_STAND_INS if self.mixture else STAND_INS
        guesses = [rarity(stand_in.colors(self.inks, tonals)) for stand_in in stand_ins]
        return np.asarray(np.mean(guesses, axis=0))

    def draw(self, count: int, rng: np.random.Generator) -> Floats:
        """Random tonals like those that jobs use."""
        if not self.is_3d:
            return self._printable(self._inks_of_jobs(count, rng), rng)
        if self.mixture:
            tonals = self._shares(self.mixture, _DRAWS_PER_RECIPE * count, rng)
        else:
            tonals = self._printable(self._materials(_DRAWS_PER_RECIPE * count, rng), rng)
        return tonals[shuffled_by(self.usage(tonals), rng)[:count]]

    def _inks_of_jobs(self, count: int, rng: np.random.Generator) -> Floats:
        """Often with a channel empty, and seldom with many inks."""
        shape = (count, self.channels)
        inks = rng.uniform(0, 1 / (1 - _FULL), shape).clip(max=1)
        usual = min(_USUAL_INKS / self.channels, 1)
        return np.asarray(inks * (rng.random(shape) < rng.uniform(0.55, 1.6, (count, 1)) * usual))

    def _materials(self, count: int, rng: np.random.Generator) -> Floats:
        """Colorants in every dilution, with any amount of clear: often none, and often all."""
        shape = (count, self.channels)
        amounts = rng.uniform(-0.4, 1.05, shape).clip(0, 1)
        strength = rng.uniform(0.05, 1.3, (count, 1)).clip(max=1)
        clear = rng.uniform(-0.25, 1.15, shape).clip(0, 1)
        return np.where([ink == "clear" for ink in self.inks], clear, strength * amounts)

    def _shares(self, mixture: Mixture, count: int, rng: np.random.Generator) -> Floats:
        """Mixes in every dilution."""
        mixes = mixture.draw(rng, (count, self.channels), faces=True)
        filler = self.filler(mixture)
        if mixture.exact and not {"white", "clear"} & set(self.inks):
            return self.rounded(mixes)
        strength = rng.uniform(0.1, 1.15, (count, 1)).clip(max=1) ** 3
        return self.rounded(filler + strength * (mixes - filler))

    def _printable(self, inks: Floats, rng: np.random.Generator) -> Floats:
        """In whole device values. What is over the limit goes to it or somewhat under it."""
        room = self._total * rng.uniform(0.7, 1.1, len(inks)).clip(max=1)
        over = ~self.allows(inks)
        inks[over] *= (room[over] / inks[over].sum(axis=1))[:, None]
        return self.ink(np.floor(inks * self._steps + _ROUNDING) / self._steps)
