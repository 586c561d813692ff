"""A device link: from a CMYK or RGB profile straight through the model to the printer."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

import numpy as np
from scipy import ndimage

from printer_char.arrays import Floats
from printer_char.colorimetry import lcms
from printer_char.colorimetry.lcms import IccProfile
from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.icc import tags
from printer_char.icc.channels import ProfileChannels
from printer_char.icc.file import NO_COPYRIGHT, check_version, write_profile
from printer_char.icc.grids import Grid
from printer_char.icc.output_profile import WrittenProfile, settings_tag
from printer_char.icc.purity import black_for, black_ramp, keeping_black, keeping_tints
from printer_char.model.model import Model
from printer_char.outputs import check_output
from printer_char.rendering.black_point import BlackPoint, with_black_at
from printer_char.rendering.destination import Destination, table_separator
from printer_char.rendering.intents import Intent, intent_named
from printer_char.rendering.source import SRGB, RgbSpace
from printer_char.separation.separate import Inking
from printer_char.separation.solver import Goal
from printer_char.threads import one_blas_thread

_NODES = {"RGB": 33, "CMYK": 17}
_FOLLOWING_STEPS = 4
_SAVING_SAMPLES = 3000


@dataclass(frozen=True)
class WrittenLink(WrittenProfile):
    saved_ink: float | None  # The share of the ink that `save_ink` saves on a picture's colors.


@dataclass(frozen=True, eq=False)
class _Linking:
    """From the source's device values (n, 3 or 4) on 0-1 to tonals (channels, n)."""

    source: IccProfile
    destination: Destination
    intent: Intent
    pure: bool

    @property
    def _space(self) -> RgbSpace:
        """A CMYK source's vivid colors are those of C, M and Y."""
        if self.source.space == "RGB":
            return RgbSpace.of_profile(self.source)

        def to_lab(rgb: Floats) -> Floats:
            return self.lab(np.column_stack([1 - rgb, np.zeros(len(rgb))]))

        return RgbSpace(self.source.name, to_lab)

    def lab(self, values: Floats) -> Floats:
        """With the source's black at L* 0, if the intent makes that the printer's black."""
        lab = self.source.to_lab(
            values, lcms.RELATIVE if self.intent.white_is_blank else lcms.ABSOLUTE
        )
        if not self.intent.black_is_darkest:
            return lab
        darkest = self.source.from_lab(np.zeros((1, 3)), lcms.PERCEPTUAL)
        return with_black_at(lab, self.source.to_lab(darkest)[0, 0], 0)

    def _black(self, cmyk: Floats) -> Floats:
        """The printer's black for the source's: as dark a share of its solid."""
        lightness = self.source.to_lab(np.r_[cmyk, [[0, 0, 0, 1]]] * [0, 0, 0, 1])[:, 0]
        return black_for(self.destination, (100 - lightness[:-1]) / (100 - lightness[-1]))

    def goal(self, values: Floats) -> Goal:
        destination = self.destination
        aims = self.intent.aims(destination, self._space, self.lab(values), None)
        goal = destination.inversion.goal(aims)
        if not self.pure or destination.model.device.additive:
            return goal
        if self.source.space == "CMYK":
            goal = keeping_tints(goal, destination, values)
        if not destination.has("black"):
            return goal
        if self.source.space == "CMYK":
            return keeping_black(goal, destination, self._black(values), values[:, :3].sum(axis=1))
        darkness = (100 - aims[0]) / (100 - black_ramp(destination)[1][-1])
        black = black_for(destination, np.where(values.any(axis=1), darkness, 1))
        return keeping_black(goal, destination, black, np.ptp(values, axis=1))

    def following_black(self, goal: Goal, cmyk: Floats) -> Goal:
        """Anchored at the recipes that have the source's own amount of black."""
        is_black = np.equal(self.destination.inks, "black")[:, None]
        black = self._black(cmyk).clip(goal.low, goal.high)
        held = replace(
            goal, low=np.where(is_black, black, goal.low), high=np.where(is_black, black, goal.high)
        )
        solver = self.destination.inversion.table_solver.held(growth=0, price=0)
        anchor = solver.solve_all(held, goal.anchor, _FOLLOWING_STEPS)
        return replace(goal, anchor=anchor, aversion=0 * goal.aversion)

    def table(self, grid: Grid, follow: bool) -> Floats:
        values = grid.points().astype(float)
        goal = self.goal(values)
        if follow:
            goal = self.following_black(goal, values)
        table = self.destination.inversion.tabulate(goal, grid.shape, self.intent.smoothing)
        ends = replace(self.intent, black_is_darkest=False) if follow else self.intent
        return ends.with_true_ends(self.destination, table, self.lab(values))

    def saving(self, grid: Grid, table: Floats) -> float:
        """Against following the source's black, on sRGB colors as the source separates them."""
        rgb = np.random.default_rng(0).random((_SAVING_SAMPLES, 3))
        cmyk = self.source.from_lab(SRGB.to_lab(rgb), lcms.PERCEPTUAL)
        goal = self.following_black(self.goal(cmyk), cmyk)
        usual = self.destination.inversion.table_solver.solve_all(
            goal, goal.anchor, _FOLLOWING_STEPS
        )
        saving = [
            ndimage.map_coordinates(ink.reshape(grid.shape), grid.places(cmyk), order=1).clip(0, 1)
            for ink in table
        ]
        return float(1 - np.sum(saving) / usual.sum())


def _destination(channels: ProfileChannels, source: IccProfile, pure: bool) -> Destination:
    """Where an RGB source's black must be black ink alone, no other color may print darker."""
    destination = channels.destination
    if not (pure and source.space == "RGB" and destination.has("black")):
        return destination
    solid = black_ramp(destination)[0][:, -1]
    lab = destination.inversion.press.relative_lab(solid[None])[0]
    return replace(destination, black=BlackPoint(solid, lab))


def write_link(
    source: PathLike,
    model: Model,
    output: PathLike,
    *,
    intent: str = "relative+bpc",
    pure: bool = True,
    save_ink: bool = False,
    version: int = 2,
    description: str | None = None,
    copyright: str | None = None,
    force: bool = False,
    **inking: Unpack[Inking],
) -> WrittenLink:
    """Write an ICC device link from the CMYK or RGB profile `source` to the model's printer.

    With `pure`, black and greys print in black ink alone, and each of C, M and Y in its own.
    A CMYK source's black generation is followed, unless `black` or `black_start` is given.
    `save_ink` uses the most black instead. `inking` takes the keys of `Inking`.
    """
    check_version(version)
    rendering = intent_named(intent)
    profile = IccProfile.read(source)
    if profile.space not in _NODES:
        raise InputError(f"{source} is a profile of {profile.space}; a link takes CMYK or RGB")
    own_black = (inking.get("black"), inking.get("black_start")) != (None, None)
    has_black = "black" in table_separator(model, inking).model.profile.channels
    if save_ink and (own_black or not has_black or profile.space != "CMYK"):
        raise InputError(
            "`save_ink=True` replaces a CMYK source's black generation; it needs a printer with "
            "black, and neither `black` nor `black_start`"
        )
    if has_black and not own_black and (save_ink or (pure and profile.space == "RGB")):
        inking["black"] = 1
    channels = ProfileChannels(table_separator(model, inking))
    channels.check_count()
    check_output(output, "icc", [source], force=force)

    linking = _Linking(profile, _destination(channels, profile, pure), rendering, pure)
    follow = (
        profile.space == "CMYK"
        and channels.destination.has("black")
        and not (own_black or save_ink)
    )
    grid = Grid.even(profile.channels, _NODES[profile.space])
    with one_blas_thread():
        table = linking.table(grid, follow)
        saved = linking.saving(grid, table) if save_ink else None
    ink_limit = channels.separator.ink_limit
    contents = {
        b"desc": tags.description(description or Path(output).stem, version),
        b"cprt": tags.text(copyright or NO_COPYRIGHT, version),
        b"meta": settings_tag(ink_limit, inking, intent=intent, pure=pure, save_ink=save_ink),
        b"pseq": tags.profile_sequence([Path(source).name, model.profile.name], version),
        b"clot": channels.colorant_table(),
        b"A2B0": channels.tag(grid, table),
    }
    write_profile(
        output, contents, version, "link", profile.space, channels.space, rendering.number
    )
    return WrittenLink(channels.space, channels.inks, ink_limit, saved)
