"""Reading a list of colors to separate, as a stream."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.cielab import xyz_to_lab
from printer_char.colorimetry.srgb import srgb_to_xyz
from printer_char.colorimetry.weights import D50, Viewing, white_point
from printer_char.errors import InputError
from printer_char.formats.columns import Layout
from printer_char.formats.table import Block, Table
from printer_char.formats.text.cells import is_hex_color
from printer_char.measurements.channels import find_device, match_channels
from printer_char.measurements.conforming import lab_of_spectra
from printer_char.measurements.lists import Notify, OpenList, Rows, read_fractions
from printer_char.measurements.sheets import declarations, scales
from printer_char.measurements.sheets.decoding import Given, Numbers, decode, groups_in
from printer_char.measurements.sheets.sheet import Sheet
from printer_char.model.model import Model
from printer_char.separation.press import Press

# Each way to give a color, the best first: where a layout has it, and its columns for a message.
COLORS = {
    "lab": ("lab", "L* a* b*"),
    "spectrum": ("bands", "SPECTRAL_NM400 and so on"),
    "xyz": ("xyz", "X Y Z"),
    "lch": ("lch", "L* C* h"),
    "srgb": ("srgb", "R G B"),
    "hex": ("hex", "HEX"),
}


@dataclass(frozen=True, eq=False)
class ColorRows:
    labels: dict[str, list[str]]
    values: Floats  # Lab, or reflectance factors at the model's wavelengths.
    alpha: Floats | None
    block: Block


def _with_plain_rgb(table: Table) -> Layout:
    """In a list of colors, R, G and B are sRGB."""
    layout = table.layout
    if len(layout.device) != 3 or layout.srgb:
        return layout
    found = find_device(table, layout.device)
    return replace(layout, srgb=found.columns) if found.device.additive else layout


def _only(layout: Layout, colors: str) -> Layout:
    """Without the other ways to give a color."""
    others = {part: () for name, (part, _) in COLORS.items() if name != colors}
    if colors != "spectrum":
        others["wavelength_columns"] = ()
    return replace(layout, **others)  # type: ignore[arg-type]


def _unheaded(table: Table, model: Model, colors: str, notify: Notify) -> Layout:
    part, wanted = COLORS[colors]
    wavelengths: tuple[float, ...] = ()
    if colors == "spectrum" and model.wavelengths is not None:
        wavelengths = tuple(model.wavelengths)
        wanted = f"{wavelengths[0]:g}-{wavelengths[-1]:g} nm by 10"
    count = len(wavelengths) or {"hex": 1, "spectrum": 0}.get(colors, 3)
    given = len(table.columns)
    if not count or given not in (count, count + model.has_alpha):
        raise InputError(
            f"{table.source} has no header and {given} values a row; give {wanted}"
            + (", and then alpha if it matters" if model.has_alpha else "")
        )
    notify(f"no header: reading {wanted}{' and alpha' * (given > count)}")
    layout = replace(table.layout, wavelengths=wavelengths, alpha=tuple(range(count, given)))
    return replace(layout, **{part: tuple(range(count))})  # type: ignore[arg-type]


def _is_plainly_for(table: Table, viewing: Viewing) -> bool:
    if any(name in ("ILLUMINANT", "OBSERVER") for name, _ in table.layout.declaring):
        return False  # Each row says for itself.
    try:
        return (declarations.of_table(table).viewing(table.source) or D50) == viewing
    except InputError:
        return False


def _best_colors(table: Table, layout: Layout, model: Model) -> str:
    offered = [name for name, (part, _) in COLORS.items() if getattr(layout, part)]
    if not offered:
        raise InputError(
            f"{table.source} has no columns LAB_L LAB_A LAB_B, nor spectra, XYZ, LCh, sRGB or HEX"
        )
    # Spectra serve under any light, where the list's own Lab may be for another.
    if "spectrum" in offered and not _is_plainly_for(table, model.profile.viewing):
        return "spectrum"
    return offered[0]


def _hex_values(block: Block, column: int) -> Floats:
    codes = block.text(column)
    for row, code in enumerate(codes):
        if not is_hex_color(code):
            raise block.fault(row, column, "is not a color such as #1A73E8")
    digits = (code.removeprefix("#") for code in codes)
    in_full = (six if len(six) == 6 else "".join(digit * 2 for digit in six) for six in digits)
    return np.frombuffer(bytes.fromhex("".join(in_full)), np.uint8).reshape(-1, 3) / 255


class TargetReader:
    """Knows from a list's header which of its columns give the colors."""

    def __init__(
        self, listed: OpenList, model: Model, colors: str | None, given: Given, notify: Notify
    ) -> None:
        if colors not in (None, *COLORS):
            raise InputError(f"`colors={colors}` is not one of {' '.join(COLORS)}")
        self._listed = listed
        self._model = model
        self._given = given
        self._notify = notify
        self._said: set[str] = set()
        table = listed.table
        if not table.conventions.has_readings:
            raise InputError(f"{table.source} is a chart to print, whose colors are only estimates")
        if listed.has_header:
            layout = _with_plain_rgb(table)
            self.colors = colors or _best_colors(table, layout, model)
        else:
            self.colors = colors or "lab"
            layout = table.layout = _unheaded(table, model, self.colors, notify)
        part, wanted = COLORS[self.colors]
        self._columns: tuple[int, ...] = getattr(layout, part)
        if not self._columns:
            raise InputError(f"{table.source} has no columns {wanted}")
        if layout.alpha and not model.has_alpha:
            notify(f"warning: the model has no alpha, so that of {table.source} is not matched")
        self.has_alpha = bool(layout.alpha) and model.has_alpha
        self._groups = groups_in(replace(_only(layout, self.colors), alpha=()))

    def _say_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self._notify(message)

    def _reading_scale(self, block: Block) -> float | None:
        """For readings that leave it open. The list's own Lab or tonals may tell, or the model."""
        table = block.table
        groups = {"Lab": table.layout.lab} if table.layout.lab else {}
        if len(table.layout.device) == len(self._model.device.channels):
            found = find_device(table, table.layout.device)
            if match_channels(self._model.device, found.device):
                groups["device"] = found.columns
        numbers = Numbers.read(table, groups | self._groups, [block])
        sheet = decode(numbers, declarations.Declared(), self._given)
        known = Sheet.of(self._model.patches, "the model")
        scales.settle_device(sheet, known)
        scales.settle_readings(sheet, known)
        return sheet.reading_scale

    def _check_comparable(self, sheet: Sheet, declared: declarations.Declared) -> None:
        measured = self._model.patches
        own = self._model.profile.viewing
        if sheet.spectra is None and sheet.viewing != own:
            if declared.viewing(sheet.source):
                raise InputError(
                    f"{sheet.source} has Lab for {sheet.viewing}, but the model for {own}"
                )
            self._say_once(f"{sheet.source} declares no illuminant: reading it as {own}")
        for theirs, ours in (
            (sheet.condition, measured.condition),
            (sheet.calibration, measured.calibration),
        ):
            if theirs and ours and theirs != ours:
                self._say_once(
                    f"warning: {sheet.source} was measured under {theirs} and the model under "
                    f"{ours}, so a print will match it only when measured under {ours}"
                )

    def _values(self, sheet: Sheet, spectral: bool) -> Floats:
        assert sheet.lab is not None
        if sheet.spectra is None or sheet.wavelengths is None:
            return sheet.lab
        if not spectral or self._model.wavelengths is None:
            return lab_of_spectra(sheet.spectra, sheet.wavelengths, self._model.profile.viewing)
        # Beyond its range a spectrum keeps its end values, as in ASTM E308.
        bands = np.searchsorted(sheet.wavelengths, self._model.wavelengths)
        return sheet.spectra[:, bands.clip(max=len(sheet.wavelengths) - 1)]

    def _measured(self, block: Block, spectral: bool) -> Floats:
        """The first block settles the scale for the rest."""
        numbers = Numbers.read(block.table, self._groups, [block])
        parts = []
        places = []
        for declared, rows in numbers.by_declaration().items():
            sheet = decode(numbers.take(rows), declared, self._given)
            if sheet.may_be_percent:
                self._given = replace(self._given, reading_scale=self._reading_scale(block))
                sheet = decode(numbers.take(rows), declared, self._given)
            self._given = replace(self._given, reading_scale=sheet.reading_scale)
            self._check_comparable(sheet, declared)
            parts.append(self._values(sheet, spectral))
            places.append(rows)
        return np.concatenate(parts)[np.concatenate(places).argsort()]

    def _on_substrate(self) -> Iterator[Rows]:
        """sRGB's white is the substrate, by the plain XYZ scaling of the ICC's relative intent."""
        listed = self._listed
        if self.colors == "hex":
            column = self._columns[0]
            blocks = (replace(r, values=_hex_values(r.block, column)) for r in listed.rows(()))
        else:
            stated = self._given.scale or listed.table.stated_scale(self._columns)
            blocks = (rows for rows in read_fractions(listed, list(self._columns), stated, 255))
        white = white_point(self._model.profile.viewing)
        substrate = Press.of(self._model).substrate
        for rows in blocks:
            self._say_once("reading sRGB, whose white is the substrate")
            lab = xyz_to_lab(srgb_to_xyz(rows.values, white) * substrate / white, white)
            yield replace(rows, values=lab)

    def _alpha(self, block: Block) -> Floats | None:
        """NaN for a color whose cell is empty."""
        if not self.has_alpha:
            return None
        numbers = Numbers.read(block.table, {"alpha": block.table.layout.alpha}, [block])
        alpha = numbers.factors("alpha", numbers.stated_scale("alpha") or 1)[:, 0]
        return alpha.clip(0, 1)

    def blocks(self, *, spectral: bool) -> Iterator[ColorRows]:
        """Spectra at the model's wavelengths if `spectral`, and otherwise absolute Lab."""
        blocks = self._on_substrate()
        if self._groups:
            bare = self._listed.rows(())
            blocks = (replace(rows, values=self._measured(rows.block, spectral)) for rows in bare)
        for rows in blocks:
            yield ColorRows(rows.labels, rows.values, self._alpha(rows.block), rows.block)
