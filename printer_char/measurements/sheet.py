"""One table as numbers on known scales. It may hold tonals, readings or both."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

import numpy as np

from printer_char.arrays import Floats, Ints
from printer_char.colorimetry.cielab import xyz_to_lab
from printer_char.colorimetry.difference import delta_e00
from printer_char.colorimetry.weights import D50, Viewing, tristimulus_weights, white_point
from printer_char.errors import InputError
from printer_char.formats import limits
from printer_char.formats.columns import Layout, find_layout, key
from printer_char.formats.table import Table
from printer_char.measurements import bands, declarations, scales
from printer_char.measurements.channels import find_device, match_channels
from printer_char.measurements.patches import Device

_ESTIMATES = ("CTI1", "CTI2")  # Argyll's charts hold expected colors, not readings.
_DISAGREEMENT = 0.5  # Mean dE00 between a file's own Lab and that of its spectra.


@dataclass(eq=False)
class Sheet:
    """Like `Patches`, but any part may still be missing."""

    source: str
    rows: int
    labels: dict[str, list[str]]  # By SAMPLE_ID, SAMPLE_NAME and SAMPLE_LOC.
    device: Device | None = None
    tonals: Floats | None = None
    scale_is_guessed: bool = False  # Nothing declares it, and no value reaches it.
    lab: Floats | None = None
    wavelengths: Floats | None = None
    spectra: Floats | None = None
    alpha: Floats | None = None
    condition: str | None = None
    viewing: Viewing = D50
    decisions: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class _Numbers:
    """All the rows of some groups of a table's columns."""

    def __init__(self, table: Table, groups: dict[str, tuple[int, ...]], layout: Layout) -> None:
        self.table, self.groups = table, groups
        self.labels: dict[str, list[str]] = {label: [] for label in layout.labels}
        self.in_percent: set[str] = set()
        self.lines: list[int] = []
        parts = defaultdict(list)
        for block in table.blocks:
            self.lines += block.lines
            limits.check(len(self.lines), limits.PATCHES, "patches", table.source)
            size = len(self.lines) * len(layout.bands)
            limits.check(size, limits.READINGS, "spectral values", table.source)
            for label, column in layout.labels.items():
                self.labels[label] += block.text(column)
            for group, columns in groups.items():
                parts[group].append(block.numbers(columns, optional=group == "alpha"))
                if block.in_percent(columns):
                    self.in_percent.add(group)
        if not self.lines:
            raise InputError(f"{table.source} has no patches")
        self.values: dict[str, Floats] = {g: np.concatenate(parts.pop(g)) for g in groups}

    def check(self, group: str, low: Floats | float, high: Floats | float, problem: str) -> None:
        values = self.values[group]
        wrong: Ints = np.argwhere((values < low) | (values > high))
        for row, index in wrong[:1]:
            name = self.table.columns[self.groups[group][index]]
            place = self.table.place(self.lines[row])
            raise InputError(f"{place}, column {name}: {values[row, index]:g} {problem}")

    def factors(self, group: str, highest: float, sheet: Sheet) -> Floats:
        """Readings on 0-1, whether they were saved so or in percent."""
        scale = 100 if group in self.in_percent else scales.reading_scale(self.values[group])
        problem = f"is out of range for {group} on 0-{scale:g}, the scale of the other values"
        self.check(group, -highest * scale / 20, highest * scale, problem)
        sheet.decisions.append(f"{sheet.source}: {group} on 0-{scale:g}")
        return self.values[group] / scale


def _add_tonals(sheet: Sheet, numbers: _Numbers, device: Device, given: float | None) -> None:
    values = numbers.values["device"]
    full = given or scales.device_scale(values, device.additive, sheet.source)
    problem = f"is outside 0-{full:g}; correct it, or give a full channel's value with --scale"
    numbers.check("device", -full * scales.SLACK, full * (1 + scales.SLACK), problem)
    sheet.device, sheet.tonals = replace(device, scale=full), (values / full).clip(0, 1)
    sheet.scale_is_guessed = not given and values.max() < full
    sheet.decisions.append(f"{sheet.source}: device values on 0-{full:g}")


def _add_spectra(sheet: Sheet, numbers: _Numbers, layout: Layout) -> None:
    table = numbers.table
    named: Floats = np.array(layout.wavelengths)
    if layout.wavelength_columns:
        named = numbers.values["wavelengths"][0]
        numbers.check("wavelengths", named, named, "is not the first patch's wavelength")
    if key(table.columns[layout.bands[0]]) == "SPECTRALPCT":
        numbers.in_percent.add("spectra")
    measured = bands.exact_wavelengths(named, table)
    sheet.wavelengths, matrix = bands.resampling(measured, sheet.source)
    sheet.spectra = numbers.factors("spectra", scales.HIGHEST_REFLECTANCE, sheet) @ matrix
    if not np.array_equal(np.sort(measured), sheet.wavelengths):
        sheet.decisions.append(f"{sheet.source}: {len(measured)} bands resampled to 10 nm steps")
    sheet.lab = xyz_to_lab(sheet.spectra @ tristimulus_weights(sheet.wavelengths), white_point())


def _add_color(sheet: Sheet, numbers: _Numbers) -> None:
    """The file's own Lab or XYZ. Spectra win over it."""
    if sheet.lab is not None:
        gap = delta_e00(sheet.lab, numbers.values["Lab"]).mean()
        if gap > _DISAGREEMENT:
            sheet.warnings.append(
                f"{sheet.source}: its Lab is {gap:.1f} dE00 from the {D50} Lab of its spectra on "
                "average, perhaps for another illuminant or observer; the spectra are used"
            )
        return
    sheet.viewing = declarations.viewing(numbers.table)
    if "Lab" in numbers.values:
        numbers.check("Lab", *scales.LAB_BOUNDS, "is out of range for CIELAB")
        sheet.lab = numbers.values["Lab"]
    else:
        sheet.lab = xyz_to_lab(100 * numbers.factors("XYZ", 3, sheet), white_point(sheet.viewing))
    sheet.decisions.append(f"{sheet.source}: no spectra; its color is taken as {sheet.viewing}")


def _reading_columns(table: Table, layout: Layout) -> dict[str, tuple[int, ...]]:
    if (kind := table.keyword("DEVICE_CLASS").upper()) in ("DISPLAY", "INPUT", "EMISINPUT"):
        raise InputError(f"{table.source}: DEVICE_CLASS is {kind}, not a printer's OUTPUT")
    if table.identifier in _ESTIMATES:
        return {}
    return {
        "spectra": layout.bands,
        "wavelengths": layout.wavelength_columns,
        "Lab": layout.lab,
        "XYZ": () if layout.bands or layout.lab else layout.xyz,
        "alpha": layout.alpha[:1],
    }


def read_sheet(table: Table, scale: float | None, like: Device | None = None) -> Sheet:
    """`scale` overrides the table's own device scale; that of `like` serves if it has none."""
    layout = find_layout(table.columns)
    found = find_device(table, layout.device)
    groups = {"device": found.columns, **_reading_columns(table, layout)}
    if not any(groups.values()):
        raise InputError(
            f"{table.source}: no column has a known name; a header such as "
            "CMYK_C ... SPECTRAL_NM400 ... LAB_L must name them, with a row for each patch"
        )
    numbers = _Numbers(table, {group: at for group, at in groups.items() if at}, layout)
    sheet = Sheet(table.source, len(numbers.lines), numbers.labels, warnings=table.warnings)
    sheet.condition = declarations.condition(table)
    if "device" in numbers.values:
        declared = 100 if "device" in numbers.in_percent else found.device.scale
        known = like.scale if like and match_channels(like, found.device) else None
        _add_tonals(sheet, numbers, found.device, scale or declared or known)
    if "spectra" in numbers.values:
        _add_spectra(sheet, numbers, layout)
    if "Lab" in numbers.values or "XYZ" in numbers.values:
        _add_color(sheet, numbers)
    if "alpha" in numbers.values and not np.isnan(numbers.values["alpha"]).all():
        sheet.alpha = numbers.factors("alpha", 1.05, sheet)[:, 0]
    return sheet
