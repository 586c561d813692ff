"""From colors to tonals."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from printer_char.arrays import Floats
from printer_char.colorimetry.difference import delta_e00
from printer_char.errors import InputError
from printer_char.model.ensemble import for_each_block
from printer_char.model.model import Model
from printer_char.separation.inversion import Inversion
from printer_char.separation.limits import InkLimit, default_ink_limit
from printer_char.separation.preferences import BlackGeneration
from printer_char.separation.press import Press
from printer_char.separation.solver import Goal, Solver, block_size
from printer_char.separation.space import InkSpace, ink_space
from printer_char.separation.spot import SpotRules
from printer_char.threads import one_blas_thread

ALPHA_WEIGHT = 40.0  # An error of 0.025 in alpha counts as one of 1 in L*.
_OPAQUE_FILLER = 0.04  # Without white to scatter light, colored materials are themselves clear.
_LARGEST_VALUE = 1000  # Beyond any color or reflectance.


class Inking(TypedDict, total=False):
    """How to use the inks. Channels go by column name, ink name or letter, with device values."""

    ink_limit: float | None  # The highest total in percent; by default `default_ink_limit`.
    black: float | None  # From 0, the least black, to 1, the most; by default 0.5.
    black_start: float | None  # Percent of the way from the substrate's L* to the darkest.
    fix: Mapping[str, float] | None  # Channels held at a value.
    max_ink: Mapping[str, float] | None  # Channels held at or below a value.
    extrapolate: bool  # Also mix inks that the chart never mixed.
    alpha_weight: float | None  # What an error of 1 in alpha counts, in L*; by default 40.
    max_inks: int | None  # For spot colors: the most inks in one recipe.
    min_dot: float | None  # For spot colors: each ink is absent, or at least this device value.


@dataclass(frozen=True, eq=False)
class Separation:
    """The answer for `n` colors."""

    tonals: Floats  # (n, channels) on the device's scale.
    lab: Floats  # (n, 3) the colors reached.
    de00: Floats  # (n,) their distances from those asked for.
    alpha: Floats | None  # (n,) reached, where the model has alpha.
    spectral_rmse: Floats | None = None  # (n,) where spectra were matched.


def _black_generation(model: Model, amount: float | None, start: float | None) -> BlackGeneration:
    if "black" not in model.profile.channels and (amount, start) != (None, None):
        raise InputError("the model has no black ink; leave out `black` and `black_start`")
    amount = 0.5 if amount is None else amount
    if not 0 <= amount <= 1:
        raise InputError(f"`black={amount:g}` is outside 0-1")
    if start is not None and not 0 <= start <= 100:
        raise InputError(f"`black_start={start:g}` is outside 0-100")
    return BlackGeneration(amount, 0.3 * (1 - amount) if start is None else start / 100)


def _alpha_weight(model: Model, weight: float | None) -> float:
    if weight is None:
        return ALPHA_WEIGHT
    if not model.has_alpha:
        raise InputError("the model has no alpha; leave out `alpha_weight`")
    if not 1 <= weight <= 1000:
        raise InputError(f"`alpha_weight={weight:g}` is outside 1-1000")
    return weight


def _spot_rules(
    model: Model, space: InkSpace, max_inks: int | None, min_dot: float | None
) -> SpotRules | None:
    if max_inks is None and not min_dot:
        return None
    if model.device.additive:
        raise InputError("an RGB printer's driver picks its inks; leave out `max_inks`, `min_dot`")
    least = max(int((space.low > 0).sum()), math.ceil(space.total * space.exact), 1)
    if max_inks is not None and not (max_inks >= least and max_inks % 1 == 0):
        raise InputError(f"`max_inks={max_inks}`: give a whole number from {least} up")
    most = model.device.scale * min(space.high[space.free].min(), 0.5)
    if not 0 <= (min_dot or 0) <= most:
        raise InputError(f"`min_dot={min_dot:g}` is outside 0-{most:g}")
    return SpotRules(max_inks and int(max_inks), (min_dot or 0) / model.device.scale)


def _rows(values: ArrayLike, columns: int, name: str) -> Floats:
    try:
        rows = np.atleast_2d(np.asarray(values, float))
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} is not rows of {columns} numbers") from error
    if rows.shape[1:] != (columns,):
        raise InputError(f"{name} has shape {rows.shape}; give rows of {columns} values")
    if len(wrong := rows[~(np.abs(rows) <= _LARGEST_VALUE)]):
        raise InputError(f"{name} holds {wrong[0]}, which is no color")
    return rows


class Separator:
    """Separates any number of lists under one `Inking`, whose preparation it keeps.

    `ink_limit` holds the total that applies, in percent, and where it came from.
    """

    def __init__(self, model: Model, **inking: Unpack[Inking]) -> None:
        if not isinstance(model, Model):
            raise InputError(f"a {type(model).__name__} is no model; give what load_model returns")
        if unknown := inking.keys() - Inking.__optional_keys__:
            raise InputError(f"{min(unknown)} is not one of {', '.join(Inking.__annotations__)}")
        self.model = model
        asked = inking.get("ink_limit")
        self.ink_limit = default_ink_limit(model) if asked is None else InkLimit(asked, "as asked")
        self.space = ink_space(
            model,
            self.ink_limit.percent,
            inking.get("fix"),
            inking.get("max_ink"),
            inking.get("extrapolate", False),
        )
        self._generation = _black_generation(model, inking.get("black"), inking.get("black_start"))
        self._alpha_weight = _alpha_weight(model, inking.get("alpha_weight"))
        self.spot_rules = _spot_rules(
            model, self.space, inking.get("max_inks"), inking.get("min_dot")
        )
        self._inversions: dict[bool, Inversion] = {}

    def inversion(self, with_alpha: bool) -> Inversion:
        """Without alpha the print is opaque: it has white in it, and no clear unless fixed."""
        if with_alpha and not self.model.has_alpha:
            raise InputError("the model was trained without an ALPHA column, so it has no alpha")
        if with_alpha not in self._inversions:
            press = replace(Press.of(self.model), alpha_weight=self._alpha_weight * with_alpha)
            if press.voxel and not with_alpha:
                press = replace(press, voxel=press.voxel.with_filler(_OPAQUE_FILLER))
            clear = np.equal(self.model.profile.channels, "clear") & (not with_alpha)
            space = self.space.without(clear)
            with one_blas_thread():
                self._inversions[with_alpha] = Inversion(self.model, press, space, self._generation)
        return self._inversions[with_alpha]

    def _colors(self, lab: Floats, alpha: ArrayLike | None) -> tuple[Inversion, Floats]:
        if alpha is not None:
            alpha = np.asarray(alpha, float)
            if alpha.shape not in ((), (len(lab),)) or not ((alpha >= 0) & (alpha <= 1)).all():
                raise InputError("alpha must lie in 0-1, and be one value or one for each color")
            alpha = np.broadcast_to(alpha, len(lab))
        inversion = self.inversion(alpha is not None)
        return inversion, inversion.press.with_alpha(inversion.press.colors_of_lab(lab), alpha)

    def _in_blocks(
        self,
        inversion: Inversion,
        problem: Callable[[slice], tuple[Solver, Goal]],
        lab: Floats,
        spectra: Floats | None = None,
    ) -> Separation:
        tonals = np.empty((len(lab), self.model.ensemble.channels))
        reached = np.empty((len(lab), 3))
        alpha, rmse = np.empty((2, len(lab)))

        def fill(rows: slice) -> None:
            solver, goal = problem(rows)
            found = inversion.solve(solver, goal, across_folds=True)
            if self.spot_rules:
                found = inversion.space.without_dust(self.spot_rules.apply(solver, goal, found))
            bands, alpha[rows] = solver.press.respond(found)
            tonals[rows] = found.T
            reached[rows] = self.model.ensemble.lab_of(bands)
            if spectra is not None:
                rmse[rows] = np.sqrt(((bands - spectra[rows]) ** 2).mean(axis=1))

        with one_blas_thread():
            for_each_block(len(lab), fill, block_size(len(lab)))
        return Separation(
            tonals * self.model.device.scale,
            reached,
            delta_e00(lab, reached),
            alpha if self.model.has_alpha else None,
            None if spectra is None else rmse,
        )

    def separate(self, lab: ArrayLike, alpha: ArrayLike | None = None) -> Separation:
        """For absolute Lab (n, 3), and alpha (n,) on 0-1 if that is to be matched too."""
        lab = _rows(lab, 3, "lab")
        inversion, colors = self._colors(lab, alpha)
        return self._in_blocks(
            inversion, lambda rows: (inversion.solver, inversion.goal(colors[:, rows])), lab
        )

    def match_spectra(self, spectra: ArrayLike, alpha: ArrayLike | None = None) -> Separation:
        """For reflectance factors (n, bands) at the model's wavelengths."""
        if self.model.wavelengths is None:
            raise InputError("the model was trained on Lab alone, so it cannot match a spectrum")
        bands = _rows(spectra, len(self.model.wavelengths), "spectra")
        lab = self.model.ensemble.lab_of(bands)
        inversion, colors = self._colors(lab, alpha)
        return self._in_blocks(
            inversion, lambda rows: inversion.spectral(colors[:, rows], bands[rows]), lab, bands
        )


def separate(
    model: Model, lab: ArrayLike, *, alpha: ArrayLike | None = None, **inking: Unpack[Inking]
) -> Separation:
    """The tonals that print absolute Lab (n, 3), or else the nearest printable colors.

    `alpha` is one value or (n,), on 0-1; without it the print is opaque. `inking` takes the keys
    of `Inking`.
    """
    return Separator(model, **inking).separate(lab, alpha)
