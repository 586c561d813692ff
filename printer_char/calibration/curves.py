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
from printer_char.measurements.channels import match_channels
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


def _as_cal(curves: Curves) -> bytes:
    family = argyll.family(curves.device)[0]
    if family.endswith("CLR"):
        listed = " ".join(curves.device.channels)
        raise InputError(f"Argyll does not know the inks of {listed}; write the curves as .csv")
    fields = [Field(tuple(f"{family}_{letter}" for letter in ("I", *family)), 6)]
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


def _channel_order(device: Device, names: list[str], source: str) -> list[int]:
    rgb = [name[-1:].upper() for name in names] == list("RGB") and device.additive
    # Argyll's blue stands for violet.
    ours = argyll.family(device)[1] if names == list(argyll.family(device)[1]) else device.channels
    order = match_channels(
        Device(ours, 1, additive=device.additive), Device(tuple(names), 1, additive=rgb)
    )
    if order is None:
        raise InputError(
            f"{source} has curves for {' '.join(names)}, "
            f"and the printer has {' '.join(device.channels)}"
        )
    return order


def read_curves(path: PathLike, device: Device) -> Curves:
    """From a .cal or a CSV that starts with INPUT, in the order of the device's channels.

    The last input is a full channel, whatever the file's scale.
    """
    with open_list(path) as listed:
        first, *names = listed.table.columns
        if first.upper() != _INPUT and not first.endswith("_I"):
            raise InputError(f"{path} holds no curves: its first column is not {_INPUT}")
        columns = [0, *(1 + at for at in _channel_order(device, names, str(path)))]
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
