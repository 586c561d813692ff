"""The one place where a table's cells become tonals and readings, for charts and lists alike."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from printer_char.arrays import Floats, Ints
from printer_char.colorimetry.cielab import PCS_WHITE, lab_to_xyz, xyz_to_lab
from printer_char.colorimetry.difference import delta_e00
from printer_char.colorimetry.weights import D50, white_point
from printer_char.errors import InputError
from printer_char.formats import limits
from printer_char.formats.columns import Layout, key
from printer_char.formats.places import in_strips, parse_places
from printer_char.formats.table import Block, Table
from printer_char.measurements.channels import find_device
from printer_char.measurements.conforming import lab_of_spectra
from printer_char.measurements.sheets import bands, declarations, scales
from printer_char.measurements.sheets.declarations import Declared
from printer_char.measurements.sheets.sheet import Sheet

_DISAGREEMENT = 0.5  # Mean dE00 between a file's own Lab and that of its spectra.
_BOUNDS = {
    "Lab": (np.array([-1, -200, -200]), np.array([130, 200, 200])),
    "LCh": (np.array([-1, 0, -360]), np.array([130, 200, 360])),
    "L*": (np.array([-1]), np.array([130])),
}
# As factors. Fluorescent inks reach 2 or 3, and noise takes a reading a little below 0.
_HIGHEST = {"spectra": 4, "XYZ": 3, "alpha": 1.05}
_NOISE = 0.05  # Of the highest.


@dataclass(frozen=True)
class Given:
    """What the caller says, which overrides the table."""

    scale: float | None = None  # The device value of a full channel.
    reading_scale: float | None = None  # That of the perfect diffuser, in spectra and XYZ.
    lightness_only: bool = False  # L* will do, with a* and b* as 0.

    def __post_init__(self) -> None:
        scales.check_scale(self.scale)
        if self.reading_scale not in (None, 1, 100):
            raise InputError(f"`reading_scale={self.reading_scale}` is neither 1 nor 100")


def groups_in(layout: Layout, *, lightness_only: bool = False) -> dict[str, tuple[int, ...]]:
    """The columns of readings. Of the ways to give a color only the best is read, and spectra."""
    colors = {"Lab": layout.lab}
    if not layout.bands:
        colors |= {"XYZ": layout.xyz, "LCh": layout.lch, "L*": layout.lightness * lightness_only}
    best = [(group, columns) for group, columns in colors.items() if columns][:1]
    groups = {"spectra": layout.bands, "wavelengths": layout.wavelength_columns, **dict(best)}
    return {group: at for group, at in (groups | {"alpha": layout.alpha}).items() if at}


@dataclass(frozen=True, eq=False)
class Numbers:
    """Some rows of some groups of a table's columns, as they stand there."""

    table: Table
    groups: dict[str, tuple[int, ...]]
    lines: Ints
    texts: dict[int, list[str]]  # The labels and the declarations, by column.
    values: dict[str, Floats]
    in_percent: set[str]  # The groups with a percent sign in a cell.

    @classmethod
    def read(
        cls, table: Table, groups: dict[str, tuple[int, ...]], blocks: Iterable[Block]
    ) -> Self:
        layout = table.layout
        worded = (*layout.labels.values(), *(at for _, at in layout.declaring), *layout.date)
        texts: dict[int, list[str]] = {column: [] for column in worded}
        lines: list[int] = []
        in_percent = set()
        parts = defaultdict(list)
        for block in blocks:
            lines += block.lines
            limits.check(len(lines), limits.PATCHES, "patches", table.source)
            limits.check(
                len(lines) * len(layout.bands), limits.READINGS, "spectral values", table.source
            )
            for column, cells in texts.items():
                cells += block.text(column)
            for group, columns in groups.items():
                parts[group].append(block.numbers(columns, optional=group == "alpha"))
                if block.in_percent(columns):
                    in_percent.add(group)
        if not lines:
            raise InputError(f"{table.source} has no patches")
        values = {group: np.concatenate(parts.pop(group)) for group in groups}
        return cls(table, groups, np.array(lines), texts, values, in_percent)

    def take(self, rows: Ints) -> Self:
        if len(rows) == len(self.lines):
            return self
        return replace(
            self,
            lines=self.lines[rows],
            texts={at: [cells[row] for row in rows] for at, cells in self.texts.items()},
            values={group: values[rows] for group, values in self.values.items()},
        )

    def by_declaration(self) -> dict[Declared, Ints]:
        """The rows under each condition, calibration, illuminant and observer."""
        columns = [(name, self.texts[at]) for name, at in self.table.layout.declaring]
        return declarations.of_rows(self.table, columns, len(self.lines))

    def place(self, group: str, flat_index: np.intp) -> str:
        row, index = np.unravel_index(flat_index, self.values[group].shape)
        value = self.values[group][row, index]
        return f"{self.table.place(self.lines[row], self.groups[group][index])}: {value:g}"

    def check(self, group: str, low: Floats | float, high: Floats | float, problem: str) -> None:
        wrong = (self.values[group] < low) | (self.values[group] > high)
        if wrong.any():
            raise InputError(f"{self.place(group, wrong.argmax())} {problem}")

    def stated_scale(self, group: str) -> float | None:
        columns = self.groups[group]
        marked = group in self.in_percent or key(self.table.columns[columns[0]]) == "SPECTRALPCT"
        return 100 if marked else self.table.stated_scale(columns)

    def factors(self, group: str, scale: float) -> Floats:
        highest = _HIGHEST[group] * scale
        problem = f"is out of range for {group} on 0-{scale:g}, the scale of the other values"
        self.check(group, -_NOISE * highest, highest, problem)
        return self.values[group] / scale


def _add_tonals(sheet: Sheet, numbers: Numbers, given: Given) -> None:
    found = find_device(numbers.table, numbers.groups["device"])
    values = numbers.values["device"]
    sheet.device = replace(found.device, scale=0)
    sheet.tonals = values
    sheet.extremes = (
        numbers.place("device", values.argmin()),
        numbers.place("device", values.argmax()),
    )
    if scale := given.scale or numbers.stated_scale("device") or found.device.scale:
        scales.put_on_scale(sheet, scale)


def _readings(sheet: Sheet, numbers: Numbers, group: str, given: Given) -> Floats:
    """Spectra or XYZ as factors."""
    conventions = numbers.table.conventions
    fixed = conventions.spectrum_scale if group == "spectra" else conventions.xyz_scale
    values = numbers.values[group]
    scale = given.reading_scale or numbers.stated_scale(group)
    if not scale:
        evident = scales.evident_reading_scale(values)
        scale = 100 if evident == 100 else fixed or evident
    if not scale and "Lab" in numbers.values:
        scale = scales.reading_scale_for(values, numbers.values["Lab"])
    sheet.may_be_percent = not scale
    sheet.reading_scale = scale or 1
    return numbers.factors(group, sheet.reading_scale)


def _add_spectra(sheet: Sheet, numbers: Numbers, given: Given) -> None:
    table = numbers.table
    named: Floats = np.array(table.layout.wavelengths)
    if "wavelengths" in numbers.values:
        named = numbers.values["wavelengths"][0]
        numbers.check("wavelengths", named, named, "is not the first patch's wavelength")
    measured = bands.exact_wavelengths(named, table)
    sheet.wavelengths, matrix = bands.resampling(measured, sheet.source)
    sheet.spectra = _readings(sheet, numbers, "spectra", given) @ matrix
    sheet.lab = lab_of_spectra(sheet.spectra, sheet.wavelengths)
    if not np.array_equal(np.sort(measured), sheet.wavelengths):
        sheet.decisions.append(f"{sheet.source}: {len(measured)} bands resampled to 10 nm steps")
    gap = delta_e00(sheet.lab, numbers.values["Lab"]).mean() if "Lab" in numbers.values else 0
    if gap > _DISAGREEMENT:
        sheet.warnings.append(
            f"{sheet.source}: its Lab is {gap:.1f} dE00 from the {D50} Lab of its spectra on "
            "average, perhaps for another illuminant or observer; the spectra are used"
        )


def _lab(numbers: Numbers, group: str) -> Floats:
    numbers.check(group, *_BOUNDS[group], "is out of range for CIELAB")
    values = numbers.values[group]
    if group == "LCh":
        lightness, chroma, hue = values.T
        turned = chroma * np.exp(1j * np.radians(hue))
        return np.column_stack([lightness, turned.real, turned.imag])
    return np.pad(values, ((0, 0), (0, 3 - values.shape[1])))


def _add_color(sheet: Sheet, numbers: Numbers, declared: Declared, given: Given) -> None:
    """The table's own color, where it has no spectra."""
    group = next((name for name in ("XYZ", *_BOUNDS) if name in numbers.values), None)
    if not group:
        return
    sheet.viewing = declared.viewing(sheet.source) or D50
    white = white_point(sheet.viewing)
    if group == "XYZ":
        sheet.lab = xyz_to_lab(100 * _readings(sheet, numbers, group, given), white)
    elif declared.white and sheet.viewing != D50:  # Argyll's Lab is against D50 under any light.
        sheet.lab = xyz_to_lab(lab_to_xyz(_lab(numbers, group), 100 * PCS_WHITE), white)
    else:
        sheet.lab = _lab(numbers, group)
    sheet.decisions.append(f"{sheet.source}: no spectra; its color is taken as {sheet.viewing}")


def _places(table: Table, labels: dict[str, list[str]], count: int) -> list[str] | None:
    """A column of places, those that the format gives, or those of a declared length of strip."""
    if any(labels.get("SAMPLE_LOC", ())):
        return labels["SAMPLE_LOC"]
    if table.places:
        return table.places
    length = table.keyword("LGOROWLENGTH")
    if not re.fullmatch("[1-9][0-9]{0,2}", length):
        return None
    is_named = any(parse_places(texts) is not None for texts in labels.values())
    return None if is_named else in_strips(count, int(length))


def decode(numbers: Numbers, declared: Declared, given: Given) -> Sheet:
    """A scale that neither the caller, the table nor its format tells is left open."""
    table = numbers.table
    sheet = Sheet(
        table.source,
        len(numbers.lines),
        {label: numbers.texts[column] for label, column in table.layout.labels.items()},
        condition=declared.condition,
        calibration=declared.calibration,
        instrument=declarations.instrument(table),
        padding_id=table.conventions.padding_id,
        decisions=list(table.decisions),
    )
    if places := _places(table, sheet.labels, sheet.rows):
        sheet.places = np.array(places)
    if "device" in numbers.values:
        _add_tonals(sheet, numbers, given)
    if "spectra" in numbers.values:
        _add_spectra(sheet, numbers, given)
    else:
        _add_color(sheet, numbers, declared, given)
    if "alpha" in numbers.values and not np.isnan(numbers.values["alpha"]).all():
        scale = numbers.stated_scale("alpha") or scales.alpha_scale(numbers.values["alpha"])
        sheet.alpha = numbers.factors("alpha", scale)[:, 0]
        sheet.decisions.append(f"{sheet.source}: alpha on 0-{scale:g}")
    return sheet


def read_sheets(table: Table, given: Given, *, readings: bool = True) -> list[Sheet]:
    """All of a table: a sheet for each set of declarations among its rows."""
    if (kind := table.keyword("DEVICE_CLASS").upper()) in ("DISPLAY", "INPUT", "EMISINPUT"):
        raise InputError(f"{table.source}: DEVICE_CLASS is {kind}, not a printer's OUTPUT")
    channels = find_device(table, table.layout.device).columns
    groups = {"device": channels} if channels else {}
    measured = groups_in(table.layout, lightness_only=given.lightness_only)
    if not groups and not measured:
        raise InputError(
            f"{table.source}: no column has a known name; a header such as "
            "CMYK_C ... SPECTRAL_NM400 ... LAB_L must name them, with a row for each patch"
        )
    if readings and table.conventions.has_readings:
        groups |= measured
    numbers = Numbers.read(table, groups, table.blocks)
    parts = numbers.by_declaration().items()
    sheets = [decode(numbers.take(rows), declared, given) for declared, rows in parts]
    dates = (numbers.texts[column][0] for column in table.layout.date)
    sheets[0].created = declarations.moment(next(dates, "") or table.keyword("CREATED"))
    return sheets
