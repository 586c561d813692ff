"""A trained printer model and its predictions."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from printer_char.arrays import Bools, Floats, Ints
from printer_char.colorimetry.cielab import xyz_to_lab
from printer_char.colorimetry.srgb import xyz_to_srgb
from printer_char.colorimetry.weights import Viewing, tristimulus_weights
from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.measurements.mixtures import Mixture, find_mixture
from printer_char.measurements.patches import Device, Patches
from printer_char.model.audit import SAMPLES, audit_model
from printer_char.model.coverage import far_from
from printer_char.model.ensemble import Ensemble, Response
from printer_char.model.materials import material_ratios
from printer_char.model.record import Audit, Record
from printer_char.model.relations import Monotonic, monotonics
from printer_char.model.sheet_map import SheetMap
from printer_char.model.uncertainty import uncertainty_of
from printer_char.printer.profile import PrinterProfile, ResolvedProfile
from printer_char.threads import computed_once

_SMOOTH_FIELDS = ("lab", "spectra", "alpha")


def _field(response: Response, name: str, weights: Floats) -> Floats:
    if name == "lab":
        return np.asarray(xyz_to_lab(response.bands @ weights, weights.sum(axis=0)))
    return response.alpha if name == "alpha" else response.bands


def mixture_of(profile: ResolvedProfile, device: Device, printed: Floats) -> Mixture | None:
    """The one that the profile declares, or else the one that the printed tonals keep to."""
    limited = replace(device, ink_limit=profile.ink_limit or device.ink_limit)
    return profile.mixture or find_mixture(limited, printed)


@dataclass(frozen=True, eq=False)
class Prediction:
    """The model's answer for `n` tonals. Each field is computed when it is first used."""

    model: "Model"
    tonals: Floats  # (n, channels) on 0-1.
    weights: Floats  # (bands, 3)

    @computed_once
    def _response(self) -> Response:
        return self.model.ensemble.respond(self.tonals)

    @computed_once
    def xyz(self) -> Floats:
        """(n, 3), with Y = 100 for the perfect diffuser."""
        return (self.weights.T.astype(np.float32) @ self._response.bands.T).T

    @computed_once
    def lab(self) -> Floats:
        """(n, 3) absolute CIELAB."""
        lab: Floats = xyz_to_lab(self.xyz.astype(float), self.weights.sum(axis=0))
        return lab

    @computed_once
    def srgb(self) -> Floats:
        """(n, 3) encoded sRGB on 0-1, clipped to its gamut."""
        return xyz_to_srgb(self.xyz, self.weights.sum(axis=0))

    @property
    def spectra(self) -> Floats:
        """(n, bands) reflectance factors at the model's `wavelengths`."""
        if self.model.wavelengths is None:
            raise InputError("the model was trained on Lab alone, so it has no spectrum")
        return self._response.bands

    @property
    def alpha(self) -> Floats:
        """(n,) from 0 clear to 1 opaque."""
        if not self.model.has_alpha:
            raise InputError("the model was trained without an ALPHA column, so it has no alpha")
        return self._response.alpha

    @computed_once
    def uncertainty(self) -> Floats:
        """(n,) the dE00 that nine prints in ten should stay within."""
        model = self.model
        bands = self._response.bands
        calibration = model.record["calibration"]
        return uncertainty_of(model.ensemble, calibration, model.printed, self.tonals, bands)

    @computed_once
    def materials(self) -> Floats:
        """(n, channels + 1) ratios of a 3D printer's materials, with white last."""
        return material_ratios(self.model.profile, self.tonals)

    @computed_once
    def far(self) -> Bools:
        """(n,) true far from every printed patch, and beyond their total ink."""
        return far_from(self.tonals, self.model.printed)


@dataclass(frozen=True, eq=False)
class Model:
    """A printer's response, as `train`, `update` and `load_model` give it.

    `record` says how it was trained and how far it can be trusted.
    """

    ensemble: Ensemble
    patches: Patches  # Those it was trained on.
    folds: Ints  # (patches,): the member that each was held out of; -1 for primaries.
    profile: ResolvedProfile
    record: Record
    inherited: Floats | None = None  # After an update, the tonals of its parents' charts.
    sheet_map: SheetMap | None = None  # Where `record` has an unevenness.
    stored_audit: Audit | None = None  # From a later `audit --store`.

    @computed_once
    def printed(self) -> Floats:
        """(n, channels) tonals of every patch that the model has learned from."""
        own = self.patches.tonals
        return own if self.inherited is None else np.concatenate([own, self.inherited])

    @computed_once
    def mixture(self) -> Mixture | None:
        """What the channels must sum to, if they are shares of one whole."""
        return mixture_of(self.profile, self.device, self.printed)

    @property
    def total_ink(self) -> float | None:
        """The most that a printed patch has, in percent; None for RGB and 3D printers."""
        if self.profile.kind != "inks" or self.mixture:
            return None
        return round(100 * float(self.printed.sum(axis=1).max()), 2)

    @property
    def device(self) -> Device:
        return self.patches.device

    @property
    def wavelengths(self) -> Floats | None:
        """In nm; None for a model of Lab alone."""
        return self.patches.wavelengths

    @property
    def has_alpha(self) -> bool:
        return self.ensemble.has_alpha

    @property
    def relations(self) -> list[Monotonic]:
        return monotonics(self.profile, self.ensemble.weights, self.wavelengths, self.mixture)

    def _weights(self, viewing: Viewing | None) -> Floats:
        if viewing in (None, self.profile.viewing):
            return self.ensemble.weights
        if self.wavelengths is None:
            raise InputError(
                f"the model was trained on Lab alone, so it knows {self.profile.viewing} and not "
                f"{viewing}; leave out `illuminant` and `observer`"
            )
        return tristimulus_weights(self.wavelengths, viewing)

    def _unit_tonals(self, tonals: ArrayLike, scale: float | None) -> Floats:
        channels = self.device.channels
        try:
            values = np.atleast_2d(np.asarray(tonals, float))
        except (TypeError, ValueError) as error:
            raise InputError(f"tonals must be rows of numbers: {error}") from error
        if values.shape[1:] != (len(channels),):
            raise InputError(f"tonals have shape {values.shape}; give rows of {' '.join(channels)}")
        full = self.device.scale if scale is None else scale
        top = values.max(initial=0)
        if not (full > 0 and values.min(initial=0) >= 0 and top <= full):
            wrong = values[~((values >= 0) & (values <= full))][:1]
            raise InputError(f"tonals must lie in 0-{full:g}, and {wrong} does not")
        if scale is None and full > 1 and 0 < top <= 1:
            raise InputError(f"no tonal is above 1; pass `scale=1` for 0-1, or `scale={full:g}`")
        fractions: Floats = values / full
        if self.mixture and not (kept := self.mixture.holds(fractions)).all():
            broken = " ".join(f"{value:g}" for value in values[kept.argmin()])
            raise InputError(f"on this printer {self.mixture}, and the tonals {broken} do not")
        return fractions

    def predict(
        self, tonals: ArrayLike, *, scale: float | None = None, viewing: Viewing | None = None
    ) -> Prediction:
        """For tonals (n, channels) in the order of `device.channels`, by default on its scale.

        `scale` is the value of a full channel. `viewing` needs a model with spectra.
        """
        return Prediction(self, self._unit_tonals(tonals, scale), self._weights(viewing))

    def jacobian(
        self,
        tonals: ArrayLike,
        *,
        of: Literal["lab", "spectra", "alpha"] = "lab",
        scale: float | None = None,
        viewing: Viewing | None = None,
    ) -> Floats:
        """The slopes of a field of `predict`, per unit of the tonals as they are given.

        They are (n, 3, channels) for Lab, (n, bands, channels) for spectra and (n, channels) for
        alpha. In an exact mixture, only a move that keeps the sum can be printed.
        """
        if of not in _SMOOTH_FIELDS:
            raise InputError(f"`of={of}` is not one of {', '.join(_SMOOTH_FIELDS)}")
        centers = self._unit_tonals(tonals, scale)
        weights = self._weights(viewing)
        getattr(Prediction(self, centers[:0], weights), of)  # Refuses a field that it lacks.
        slopes = self.ensemble.slopes(centers, lambda response: _field(response, of, weights))
        return slopes / (self.device.scale if scale is None else scale)

    def audit(
        self,
        samples: int = SAMPLES,
        seed: int = 0,
        profile: PrinterProfile | PathLike | None = None,
    ) -> Audit:
        """Hunt for reversals at `samples` tonals, and measure smoothness.

        The relations are those that the model was trained with, or else those of `profile`.
        """
        return audit_model(self, samples, seed, profile)
