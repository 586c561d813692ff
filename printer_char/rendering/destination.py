"""What the rendering intents need to know of a printer."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.weights import D50, tristimulus_weights
from printer_char.errors import InputError
from printer_char.model.model import Model
from printer_char.rendering.black_point import BlackPoint
from printer_char.rendering.excess import Excess
from printer_char.separation.inversion import Inversion
from printer_char.separation.press import blank_tonals
from printer_char.separation.separate import Inking, Separator

_PICTURES_ALPHA_WEIGHT = 20.0  # In a picture a color that washes out shows sooner than its alpha.


def _under_d50(model: Model) -> Model:
    """The model with its colors for D50 and 2°, which is what ICC profiles and pictures are in."""
    if model.profile.viewing == D50:
        return model
    if model.wavelengths is None:
        raise InputError(f"this needs {D50}, and the model's Lab is for {model.profile.viewing}")
    ensemble = replace(model.ensemble, weights=tristimulus_weights(model.wavelengths, D50))
    return replace(model, ensemble=ensemble)


def table_separator(model: Model, inking: Inking) -> Separator:
    """For a table that pictures go through."""
    if Separator(model, **inking).spot_rules:
        raise InputError("`max_inks` and `min_dot` would make pictures band; they are for lists")
    if model.has_alpha and inking.get("alpha_weight") is None:
        inking = inking | {"alpha_weight": _PICTURES_ALPHA_WEIGHT}
    return Separator(_under_d50(model), **inking)


@dataclass(frozen=True, eq=False)
class Destination:
    model: Model
    inversion: Inversion
    black: BlackPoint

    @classmethod
    def of(cls, separator: Separator, with_alpha: bool = False) -> Self:
        inversion = separator.inversion(with_alpha)
        return cls(separator.model, inversion, BlackPoint.of(inversion))

    @cached_property
    def excess(self) -> Excess:
        return Excess.of(self.inversion)

    @cached_property
    def white(self) -> Floats:
        """(channels,) the tonals nearest to none that the inking allows."""
        return self.inversion.space.confine(blank_tonals(self.model)[:, None])[:, 0]

    @cached_property
    def inks(self) -> tuple[str, ...]:
        """What each channel lays down. An RGB driver's red takes cyan away, and so on."""
        additive = self.model.device.additive
        return ("cyan", "magenta", "yellow") if additive else self.model.profile.channels

    def tonals_of(self, amounts: Floats) -> Floats:
        """(channels, n) for amounts (channels, n) of each of `inks`, within the inking's limits."""
        space = self.inversion.space
        if self.model.device.additive:
            return space.confine(1 - amounts)
        filler = self.white[:, None] * (1 - amounts.sum(axis=0)).clip(0)
        return space.confine(amounts + filler)

    def colors_of(self, tonals: Floats) -> Floats:
        """(3, n) for tonals (channels, n)."""
        return self.inversion.press.values(tonals)[:3]

    def has(self, *inks: str) -> bool:
        """Whether it has those inks, and they are not fixed."""
        return set(inks) <= set(np.array(self.inks)[self.inversion.space.free])
