"""Argyll's charts (.ti1, .ti2) and measurements (.ti3): CGATS with conventions of its own."""

import itertools
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace

import numpy as np

from printer_char.arrays import Floats
from printer_char.colorimetry.srgb import srgb_to_xyz
from printer_char.colorimetry.weights import D50, white_point
from printer_char.errors import InputError
from printer_char.formats import fields, rows
from printer_char.formats.channels import INK_LETTERS, Device, named_inks
from printer_char.formats.fields import TableSpec
from printer_char.formats.format import Content, Destination, Format, TableWriter
from printer_char.formats.kinds import cgats
from printer_char.formats.rows import Field
from printer_char.formats.table import Block, Conventions, Table, is_number, parse_numbers
from printer_char.formats.text import writers
from printer_char.formats.text.writers import Written

_MEASURED = Conventions(ink_scale=100, rgb_scale=100, spectrum_scale=100, xyz_scale=100)
_CHART = replace(_MEASURED, has_readings=False)
_CONVENTIONS = {"CTI1": _CHART, "CTI2": replace(_CHART, padding_id="0"), "CTI3": _MEASURED}
_CURVE_STEPS = 200  # Half a percent each.

# Argyll's names for instruments, the more particular first. Its programs refuse any other.
_INSTRUMENTS = {
    r"i1\W*pro\W*3": "X-Rite i1 Pro 3",
    r"i1\W*pro\W*2": "X-Rite i1 Pro 2",
    r"i1\W*pro|eye\W*one(?!\W*isis)": "GretagMacbeth i1 Pro",
    r"colormunki|i1\W*studio": "X-Rite ColorMunki",
    r"spectroscan": "GretagMacbeth SpectroScan",
    r"spectrolino": "GretagMacbeth Spectrolino",
    r"dtp\W*20": "X-Rite DTP20",
    r"dtp\W*22": "X-Rite DTP22",
    r"dtp\W*41": "X-Rite DTP41",
}
_FILTERS = {"M2": "UVCUT", "M3": "POLARIZED"}

# Argyll 2 knows neither clear nor violet. Its blue can stand for violet.
_LETTERS = {ink: letter for letter, ink in INK_LETTERS.items() if ink != "clear"} | {"violet": "B"}
# Rough sRGB of each solid. A chart's expected colors only choose spacers and recognize strips.
_LOOKS = {
    "cyan": (0, 0.62, 0.88), "magenta": (0.9, 0.1, 0.5), "yellow": (1, 0.93, 0.1),
    "black": (0.14, 0.14, 0.14), "orange": (1, 0.5, 0.1), "red": (0.9, 0.15, 0.15),
    "green": (0.1, 0.65, 0.4), "blue": (0.15, 0.25, 0.65), "violet": (0.35, 0.15, 0.6),
    "light cyan": (0.6, 0.85, 0.95), "light magenta": (0.96, 0.65, 0.8),
    "white": (1, 1, 1), "clear": (0.95, 0.95, 0.95),
}  # fmt: skip


def family(device: Device) -> tuple[str, tuple[str, ...]]:
    """Argyll's name for the inks, and for each channel. Inks that it lacks make an nCLR."""
    letters = [_LETTERS.get(ink, "") for ink in named_inks(device)]
    known = list(_LETTERS.values())
    if all(letters) and letters == sorted(set(letters), key=known.index):
        name = "".join(letters)
        return name, tuple(f"{'GRAY' if name == 'K' else name}_{letter}" for letter in letters)
    name = f"{len(letters):X}CLR"
    return name, tuple(f"{name}_{number:X}" for number in range(1, len(letters) + 1))


def color_rep(device: Device) -> str:
    return "iRGB" if device.additive else family(device)[0]


def _total_before_curves(curves: Table, limit: float) -> float:
    """The highest total in percent at which no recipe passes `limit` once it is calibrated."""
    columns = range(len(curves.columns))
    nodes = np.concatenate(
        [np.empty((0, len(columns))), *(b.numbers(columns) for b in curves.blocks)]
    )
    if len(nodes) < 2 or len(columns) < 2:
        raise InputError(f"{curves.source}: its CAL table holds no curves")
    steps = np.linspace(0, 1, _CURVE_STEPS + 1)
    most = np.zeros(1)  # The most calibrated ink that each total, in steps, can become.
    for curve in nodes.T[1:]:
        grown = np.full(len(most) + _CURVE_STEPS, -np.inf)
        for step, ink in enumerate(np.interp(steps, nodes[:, 0], curve)):
            reach = slice(step, step + len(most))
            grown[reach] = np.maximum(grown[reach], most + ink)
        most = grown
    within = np.maximum.accumulate(100 * most) <= limit + 1e-6
    return 100 * (int(within.sum()) - 1) / _CURVE_STEPS


def _then_curves(chart: Table, blocks: Iterator[Block], later: Iterator[Table]) -> Iterator[Block]:
    """With a CAL table, the ink limit is on the calibrated values, and not on the chart's own."""
    yield from blocks
    stated = chart.keyword("TOTAL_INK_LIMIT")
    for table in later if is_number(stated) else ():
        if "CAL" in dict(table.keywords):
            total = _total_before_curves(table, parse_numbers([stated])[0])
            others = [pair for pair in chart.keywords if pair[0] != "TOTAL_INK_LIMIT"]
            chart.keywords = [*others, ("TOTAL_INK_LIMIT", f"{total:g}")]
            chart.decisions.append(
                f"{chart.source}: the ink limit of {stated} % after its CAL curves is kept by "
                f"{total:g} % before them"
            )
            return
        for _ in table.blocks:  # Spacer colors.
            pass


def chart_among(tables: Iterator[Table]) -> Iterator[Table]:
    """Only the first table of one of Argyll's files. Of other CGATS, all that are alike."""
    for first in tables:
        conventions = _CONVENTIONS.get(first.keywords[0][0] if first.keywords else "")
        if conventions:
            first.conventions = conventions
            first.blocks = _then_curves(first, first.blocks, tables)
            yield first
        else:
            yield from cgats.alike(itertools.chain([first], tables))
        return


def _recognizes(content: Content) -> bool:
    return cgats.recognizes(content) and any(
        name in content.lines.buffered for name in _CONVENTIONS
    )


def _read(content: Content) -> Iterator[Table]:
    return chart_among(cgats.text_tables(content.lines))


def _keywords(spec: TableSpec) -> dict[str, str]:
    device = spec.device
    hides_inks = family(device)[0].endswith("CLR") or "violet" in named_inks(device)
    return cgats.keywords_for(spec) | (cgats.ink_keywords(device) if hides_inks else {})


def _patch_columns(spec: TableSpec) -> list[Written]:
    # Argyll takes a column without decimal points for whole numbers.
    tonals = writers.tonal_columns(family(spec.device)[1], 100, trimmed=False)
    return [*writers.label_columns(spec, needs_id=True), tonals]


def _spectrum_in_percent(column: Written) -> tuple[Written, dict[str, str]]:
    """Argyll's columns for a spectrum, and the keywords that declare them."""
    bands = [name.removeprefix(fields.BAND_PREFIX) for name in column.field.names]
    keywords = {
        "SPECTRAL_BANDS": str(len(bands)),
        "SPECTRAL_START_NM": f"{bands[0]}.0",
        "SPECTRAL_END_NM": f"{bands[-1]}.0",
    }
    field = Field(tuple(f"SPEC_{nm}" for nm in bands), 3)
    return Written(field, lambda part: 100 * np.asarray(column.content(part))), keywords


def _write_measurements(
    spec: TableSpec, output: Destination
) -> AbstractContextManager[TableWriter]:
    if spec.viewing != D50:
        raise InputError(f"Argyll takes a .ti3 for {D50}, not {spec.viewing}; write CGATS (.txt)")
    space = "XYZ" if fields.XYZ in spec.fields else "LAB"
    keywords = _keywords(spec)
    keywords |= {"DEVICE_CLASS": "OUTPUT", "COLOR_REP": f"{color_rep(spec.device)}_{space}"}
    for pattern, name in _INSTRUMENTS.items():
        if re.search(pattern, spec.instrument or "", re.IGNORECASE):
            keywords.setdefault("TARGET_INSTRUMENT", name)
    if spec.condition in _FILTERS:
        keywords["INSTRUMENT_FILTER"] = _FILTERS[spec.condition]
    columns = _patch_columns(spec)
    for column in writers.value_columns(spec):
        if column.field.names[0].startswith(fields.BAND_PREFIX):
            column, bands = _spectrum_in_percent(column)
            keywords |= bands
        columns.append(column)
    return writers.write_counted(output, "CTI3", keywords, columns)


def expected_xyz(device: Device, tonals: Floats) -> Floats:
    """A rough guess at how the patches will look."""
    inks = ("cyan", "magenta", "yellow") if device.additive else named_inks(device)
    solids = np.array([_LOOKS.get(ink, (0.6, 0.6, 0.6)) for ink in inks])
    amounts = 1 - tonals if device.additive else tonals
    return srgb_to_xyz(0.95 * (1 - amounts[..., None] * (1 - solids)).prod(axis=1), white_point())


def _marks(device: Device, keyword: str, cmy: Floats) -> bytes:
    """A table of colors that printtarg prints between the patches, kept within the ink limit."""
    count = len(device.channels)
    amounts = np.zeros((len(cmy), count))
    amounts[:, :3] = cmy[:, :count]
    if device.ink_limit:
        totals = np.maximum(100 * amounts.sum(axis=1, keepdims=True), device.ink_limit)
        amounts = np.floor(1e4 * amounts * device.ink_limit / totals) / 1e4
    tonals = 1 - amounts if device.additive else amounts
    columns = [Field(("INDEX",)), Field(family(device)[1], 4), fields.XYZ]
    indices = list(map(str, range(len(cmy))))
    head = rows.cgats_head("CTI1", {keyword: str(len(cmy))}, columns, len(cmy))
    body = rows.encode_rows(
        rows.CGATS, columns, [indices, tonals * 100, expected_xyz(device, tonals)]
    )
    return head + body + rows.CGATS_END


def _write_chart(spec: TableSpec, output: Destination) -> AbstractContextManager[TableWriter]:
    device = spec.device
    if family(device)[0].endswith("CLR"):
        raise InputError(
            f"printtarg does not know the inks of {' '.join(device.channels)}; "
            "write CGATS (.txt) or CSV, or name inks that it knows with `profile`"
        )
    white = expected_xyz(device, np.full((1, len(device.channels)), float(device.additive)))[0]
    keywords = _keywords(spec) | {
        "COLOR_REP": color_rep(device),
        "APPROX_WHITE_POINT": " ".join(f"{value:.4f}" for value in white),
    }
    expected = Written(fields.XYZ, lambda part: expected_xyz(device, part.tonals))
    # The spacers, lightest first; then the same and a grey, which mark a DTP20's strips.
    corners = np.array(list(itertools.product((0.0, 1.0), repeat=3)))[:, ::-1]
    later = _marks(device, "DENSITY_EXTREME_VALUES", corners)
    later += _marks(device, "DEVICE_COMBINATION_VALUES", np.r_[corners, [[0.5, 0.5, 0.5]]])
    return writers.write_counted(output, "CTI1", keywords, [*_patch_columns(spec), expected], later)


# One reader serves .ti1, .ti2 and .ti3, each with its own conventions.
TI1 = Format("ti1", _recognizes, _read, _write_chart, (".ti1",), holds=("chart",))
TI3 = Format(
    "ti3",
    write=_write_measurements,
    endings=(".ti3",),
    holds=("measurements", "predictions", "separations"),
    needs_color=True,
)
