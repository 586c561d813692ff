"""An ICC output profile of a model."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Unpack

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.cielab import PCS_WHITE, lab_to_xyz
from printer_char.colorimetry.weights import D50, tristimulus_weights
from printer_char.errors import InputError
from printer_char.files import PathLike, atomic_output, check_output
from printer_char.icc import file as icc_file, tags as icc_tags
from printer_char.icc.grids import TONAL_NODES, Grid
from printer_char.model.model import Model
from printer_char.rendering import mapping
from printer_char.rendering.gamut import SURFACE_SAMPLES
from printer_char.rendering.mapping import IDEAL, Range
from printer_char.separation.guide import PROCESS_INKS
from printer_char.separation.limits import InkLimit
from printer_char.separation.separate import Inking, Separator
from printer_char.separation.space import surface_tonals

_COLORIMETRIC_NODES, _MAPPED_NODES = 49, 33
_RGB_NODES = 55  # An RGB driver leaves no choice of recipe that could smooth a coarser table.
_COLORIMETRIC_PULL, _MAPPED_PULL = 22, 3
_PERCEPTUAL_BLACK = {2: np.zeros(3), 4: np.array([0.00336, 0.0034731, 0.00287])}
_BLOCK_ROWS = 1 << 16
_STRAIGHT = np.array([0.0, 1.0])
# A curve that is flat for its first and last entry, so that rounding leaves no ink on white.
_MARGIN = 1 / 1024
_TRIMMING = np.r_[0, np.linspace(0, 1, 1023), 1]
_ROUNDING = 1e-4  # Of the total, for 16-bit values.
_GAMUT_TOLERANCE, _GAMUT_RANGE = 1, 64  # In dE00.


@dataclass(frozen=True)
class WrittenProfile:
    space: str  # RGB, CMYK, 7CLR...
    inks: tuple[str, ...]
    ink_limit: InkLimit


def _under_d50(model: Model) -> Model:
    if model.profile.viewing == D50:
        return model
    if model.wavelengths is None:
        raise InputError(
            f"an ICC profile needs {D50}, but the model knows only Lab for {model.profile.viewing}"
        )
    ensemble = replace(model.ensemble, weights=tristimulus_weights(model.wavelengths, D50))
    return replace(model, ensemble=ensemble)


class _Printer:
    """A model as a profile sees it: without the extra channels that are fixed."""

    def __init__(self, separator: Separator) -> None:
        self.separator, self.model = separator, separator.model
        inks, additive = self.model.profile.channels, self.model.device.additive
        self.kept = separator.space.free | additive | np.isin(inks, PROCESS_INKS)
        self.inks = tuple(ink for ink, kept in zip(inks, self.kept, strict=True) if kept)
        if len(self.inks) not in TONAL_NODES:
            raise InputError(
                f"a profile takes 3 to 8 channels, not {len(self.inks)}; "
                "--fix leaves out any but cyan, magenta, yellow and black"
            )
        self.blank = np.full(len(self.inks), float(additive))
        self.medium = Range(np.zeros(3), lab_to_xyz(self.lab(self.blank[None])[0], PCS_WHITE))
        black = separator.tabulate(np.zeros((1, 3)), _MAPPED_PULL).lab[0]
        self.tones = replace(self.medium, black=lab_to_xyz(black, PCS_WHITE))
        self.surface = self.model.ensemble.lab(surface_tonals(separator.space, SURFACE_SAMPLES))

    @property
    def space(self) -> str:
        named = {PROCESS_INKS: "CMYK", PROCESS_INKS[:3]: "CMY"}
        return "RGB" if self.model.device.additive else named.get(self.inks, f"{len(self.inks)}CLR")

    def lab(self, tonals: Floats) -> Floats:
        full = np.tile(self.separator.space.low, (len(tonals), 1))
        full[:, self.kept] = tonals
        return self.model.ensemble.lab(full)

    def inverse_tag(self, grid: Grid, tonals: Floats) -> bytes:
        """For device values at the grid's points."""
        space = self.separator.space
        tonals = space.confine(tonals.T / self.model.device.scale, space.total - _ROUNDING).T
        encoded = _MARGIN + (1 - 2 * _MARGIN) * tonals
        white = space.high if self.model.device.additive else space.low
        at_white = (grid.points() == [100, 0, 0]).all(axis=1)
        encoded[at_white] = np.where(white % 1, _MARGIN + (1 - 2 * _MARGIN) * white, white)
        return grid.tag(encoded[:, self.kept], _TRIMMING)


def _forward_tags(printer: _Printer, perceptual: Range) -> dict[bytes, bytes]:
    printed = printer.model.printed[:, printer.kept]
    backgrounds = np.r_[printed[:: -(-len(printed) // 60)], np.tile(printer.blank, (4, 1))]
    grid = Grid.of_tonals(printer.lab, backgrounds)
    points = grid.points()
    relative, stretched = np.empty((2, len(points), 3), np.float32)
    for rows in (slice(at, at + _BLOCK_ROWS) for at in range(0, len(points), _BLOCK_ROWS)):
        lab = printer.lab(points[rows])
        relative[rows] = icc_tags.encode_lab(printer.medium.onto(IDEAL, lab))
        stretched[rows] = icc_tags.encode_lab(printer.tones.onto(perceptual, lab))
    mapped = grid.tag(stretched, _STRAIGHT)
    return {b"A2B0": mapped, b"A2B1": grid.tag(relative, _STRAIGHT), b"A2B2": mapped}


def _colorimetric_tags(printer: _Printer) -> dict[bytes, bytes]:
    nodes = _RGB_NODES if printer.model.device.additive else _COLORIMETRIC_NODES
    grid = Grid.of_lab(printer.medium.onto(IDEAL, printer.surface), nodes)
    found = printer.separator.tabulate(
        IDEAL.onto(printer.medium, grid.points()), _COLORIMETRIC_PULL
    )
    # Outside the gamut little accuracy is at stake, so tonals may change more gently still.
    freedom = (found.de00[:, None] / _GAMUT_TOLERANCE).clip(0, 1)
    tonals = grid.smoothed(found.tonals + freedom * (grid.blurred(found.tonals) - found.tonals))
    outside = (np.arange(_GAMUT_RANGE + 1) - _GAMUT_TOLERANCE) / _GAMUT_RANGE
    return {
        b"B2A1": printer.inverse_tag(grid, tonals),
        b"gamt": grid.tag(found.de00[:, None] / _GAMUT_RANGE, outside),
    }


def _mapped_tags(printer: _Printer, perceptual: Range) -> dict[bytes, bytes]:
    compression = mapping.Compression(printer.tones.onto(IDEAL, printer.surface))
    darkest = IDEAL.onto(perceptual, np.zeros(3))[0]
    grid = Grid.of_lab(mapping.srgb_surface(), _MAPPED_NODES, darkest)
    source, tags = perceptual.onto(IDEAL, grid.points()), {}
    for name, intent in {b"B2A0": mapping.PERCEPTUAL, b"B2A2": mapping.SATURATION}.items():
        lab = IDEAL.onto(printer.tones, compression.apply(source, intent))
        lab[np.abs(source).max(axis=1).argmin()] = 0  # Black goes as dark as the printer can.
        tags[name] = printer.inverse_tag(grid, printer.separator.tabulate(lab, _MAPPED_PULL).tonals)
    return tags


def _naming_tags(printer: _Printer, description: str, version: int) -> dict[bytes, bytes]:
    solids = printer.lab(np.eye(len(printer.inks)))
    return {
        b"desc": icc_tags.description(description, version),
        b"cprt": icc_tags.text("No copyright is claimed", version),
        b"wtpt": icc_tags.xyz(printer.medium.white),
        b"clrt": icc_tags.colorant_table(
            [ink.title() for ink in printer.inks], printer.medium.onto(IDEAL, solids)
        ),
    }


def write_icc(
    model: Model,
    output: PathLike,
    *,
    version: int = 2,
    description: str | None = None,
    **inking: Unpack[Inking],
) -> WrittenProfile:
    """Write an ICC output profile of version 2 or 4. The description is by default its name."""
    if version not in _PERCEPTUAL_BLACK:
        raise InputError(f"--icc-version {version} is neither 2 nor 4")
    check_output(output)
    printer = _Printer(Separator(_under_d50(model), **inking))
    perceptual = Range(_PERCEPTUAL_BLACK[version], PCS_WHITE)
    tags = _naming_tags(printer, description or Path(output).stem, version)
    tags |= _forward_tags(printer, perceptual)
    tags |= _colorimetric_tags(printer) | _mapped_tags(printer, perceptual)
    profile = icc_file.assemble(tags, printer.space.ljust(4).encode(), version, datetime.now(UTC))
    with atomic_output(output) as scratch:
        scratch.write_bytes(profile)
    return WrittenProfile(printer.space, printer.inks, printer.separator.ink_limit)
