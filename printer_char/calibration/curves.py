"""A curve for each channel, and its files: Argyll's .cal, and CSV."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from printer_char.arrays import Floats
from printer_char.errors import InputError
from printer_char.files import PathLike, atomic_output
from printer_char.formats import rows
from printer_char.formats.kinds import argyll
from printer_char.formats.rows import Field
from printer_char.formats.table import Table
from printer_char.measurements.channels import find_device, match_channels
from printer_char.measurements.lists import open_list
from printer_char.measurements.patches import Device
from printer_char.outputs import check_output

_INPUT = "INPUT"
_CAL_STEPS = 256  # As in printcal's own files.


@dataclass(frozen=True, eq=False)
class Curves:
    """What to send the printer, `outputs` (steps, channels), for rising `inputs` (steps,). On 0-1.

    >>> curves = Curves(Device(("K",), 100), np.array([0, 0.5, 1]), np.array([[0], [0.4], [1]]))
    >>> curves.apply(np.array([[0.25]]))
    array([[0.2]])
    """

    device: Device
    inputs: Floats
    outputs: Floats

    def apply(self, tonals: Floats) -> Floats:
        """Tonals (n, channels) on 0-1, after the curves."""
        pairs = zip(tonals.T, self.outputs.T, strict=True)
        return np.column_stack([np.interp(asked, self.inputs, sent) for asked, sent in pairs])

    def table(self, steps: int) -> Floats:
        """(steps, 1 + channels) even inputs, and the outputs for them."""
        inputs = np.linspace(0, 1, steps)[:, None]
        return np.hstack([inputs, self.apply(inputs.repeat(len(self.device.channels), axis=1))])


def _cal_columns(device: Device) -> tuple[str, ...]:
    family = argyll.family(device)[0]
    return tuple(f"{family}_{letter}" for letter in ("I", *family))


def _as_cal(curves: Curves) -> bytes:
    if argyll.family(curves.device)[0].endswith("CLR"):
        listed = " ".join(curves.device.channels)
        raise InputError(f"Argyll does not know the inks of {listed}; write the curves as .csv")
    fields = [Field(_cal_columns(curves.device), 6)]
    keywords = {
        "DESCRIPTOR": "Calibration curves",
        "ORIGINATOR": "printer-char",
        "DEVICE_CLASS": "OUTPUT",
        "COLOR_REP": argyll.color_rep(curves.device),
    }
    head = rows.cgats_head("CAL", keywords, fields, _CAL_STEPS)
    return head + rows.encode_rows(rows.CGATS, fields, [curves.table(_CAL_STEPS)]) + rows.CGATS_END


def _as_csv(curves: Curves) -> bytes:
    """A row for each 8-bit value, or else for each percent."""
    scale = curves.device.scale
    fields = [Field((_INPUT, *curves.device.channels), 6 if scale <= 10 else 4, trimmed=True)]
    table = scale * curves.table(256 if scale == 255 else 101)
    return rows.header_row(rows.CSV, fields) + rows.encode_rows(rows.CSV, fields, [table])


_WRITERS = {".cal": _as_cal, ".csv": _as_csv}


def curves_ending(path: PathLike) -> str:
    if (ending := Path(path).suffix.lower()) not in _WRITERS:
        raise InputError(f"cannot write {path}: end its name in .cal, for Argyll, or in .csv")
    return ending


def write_curves(curves: Curves, path: PathLike, *, force: bool = False) -> None:
    """As Argyll's .cal, or as CSV: INPUT and each channel's output, on the device's scale."""
    check_output(path, "curves", force=force)
    content = _WRITERS[curves_ending(path)](curves)
    with atomic_output(path) as scratch:
        scratch.write_bytes(content)


def _columns(table: Table, device: Device) -> list[int]:
    """That of the inputs, and then one for each of the device's channels."""
    names = table.columns
    inputs = [at for at, name in enumerate(names) if name.upper() == _INPUT or name.endswith("_I")]
    if not inputs:
        raise InputError(f"{table.source} holds no curves: it has no column named {_INPUT}")
    if names[1:] == _cal_columns(device)[1:]:
        return list(range(len(names)))
    channels = [at for at in table.layout.device if at != inputs[0]]
    found = find_device(table, channels) if channels else None
    order = found and match_channels(device, found.device)
    if not found or not order:
        raise InputError(
            f"{table.source} has curves for {' '.join(names[at] for at in channels) or 'no ink'}, "
            f"and the printer has {' '.join(device.channels)}"
        )
    return [inputs[0], *(found.columns[at] for at in order)]


def read_curves(path: PathLike, device: Device) -> Curves:
    """From a .cal or a CSV with a column INPUT, in the order of the device's channels.

    The last input is a full channel, whatever the file's scale.
    """
    with open_list(path) as listed:
        columns = _columns(listed.table, device)
        blocks = [block.numbers(columns) for block in listed.table.blocks]
    values = np.concatenate(blocks) if blocks else np.empty((0, len(columns)))
    inputs = values[:, 0]
    if len(inputs) < 2 or inputs[0] != 0 or np.diff(inputs).min() <= 0:
        raise InputError(f"{path}: the inputs must start at 0 and rise from row to row")
    full = inputs[-1]
    if full not in (1, 100, 255, device.scale):
        raise InputError(f"{path}: the inputs end at {full:g}, not at a full channel")
    if values.min() < 0 or values.max() > full:
        raise InputError(f"{path}: an output lies outside 0-{full:g}")
    return Curves(device, inputs / full, values[:, 1:] / full)
