"""What format version 1 kept otherwise: ladders by their names, and results as bytes."""

import csv
import itertools
import tempfile
from contextlib import ExitStack
from typing import IO, Any

import numpy as np

from printer_char.formats.hdf5 import Archive, Contents, under
from printer_char.formats.hdf5_table import TableSpool, quantity_of
from printer_char.formats.labels import unguard
from printer_char.formats.rows import Field
from printer_char.measurements.patches import Device
from printer_char.model.bundle.results import text_contents

_REPAIR = " (repair)"
_LOSSES = {"Laplacian": "laplacian", "weight decay": "weight_decay"}
_LABELS = ("SAMPLE_ID", "SAMPLE_NAME")
_DECIMALS = {  # With which `predict` wrote each quantity.
    "lab": 4,
    "xyz": 4,
    "srgb": 3,
    "alpha": 5,
    "spectra": 5,
    "uncertainty": 4,
    "materials": 5,
}
_BLOCK_ROWS = 4096
_HEADER_BYTES = 1 << 16


def upgraded_record(record: dict[str, Any]) -> dict[str, Any]:
    """Each rung gains the keys by which its ladder is known."""
    relations = [found["relation"] for found in record["audit"]["relations"]]

    def upgraded(rung: dict[str, Any]) -> dict[str, Any]:
        name = rung["ladder"].removesuffix(_REPAIR)
        return {
            "loss": _LOSSES.get(name, "relation"),
            "relation": None if name in _LOSSES else relations.index(name),
            "repair": rung["ladder"].endswith(_REPAIR),
            **rung,
        }

    return record | {"escalation": [upgraded(rung) for rung in record["escalation"]]}


def _predicted_columns(header: list[str], device: Device) -> tuple[list[str], list[Field]]:
    """The labels and the fields. A header that `predict` did not write is a ValueError."""
    labels = [label for label in _LABELS if label in header]
    leading = [*labels, *device.channels]
    groups = [
        (q, tuple(names)) for q, names in itertools.groupby(header[len(leading) :], quantity_of)
    ]
    quantities = {quantity for quantity, _ in groups} & _DECIMALS.keys()
    if header[: len(leading)] != leading or not groups or len(quantities) != len(groups):
        raise ValueError("not a table of predictions")
    return labels, [Field(names, _DECIMALS[str(quantity)]) for quantity, names in groups]


def _predictions(text: IO[bytes], device: Device, stack: ExitStack) -> Contents:
    """From the CSV of `predict --store`, which did not record its illuminant."""
    header = next(csv.reader([text.readline(_HEADER_BYTES).decode()]), [])
    labels, fields = _predicted_columns(header, device)
    spool = stack.enter_context(TableSpool(device.channels, device.scale, fields, labels))
    ends = np.cumsum([len(device.channels), *(len(field.names) for field in fields)])
    rows = csv.reader(line.decode() for line in text)
    while block := list(itertools.islice(rows, _BLOCK_ROWS)):
        cells = np.array(block, object).reshape(len(block), len(header))
        texts = {label: list(map(unguard, cells[:, at])) for at, label in enumerate(labels)}
        tonals, *values = np.split(cells[:, len(labels) :].astype(float), ends[:-1], axis=1)
        spool.write(texts, tonals / device.scale, values)
    return spool.contents()


def converted_results(
    archive: Archive, names: list[str], device: Device, stack: ExitStack
) -> Contents:
    """Those results in the present layout. They wait in files that `stack` closes."""
    contents: Contents = {}
    for name in names:
        text = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        text.writelines(archive.stream(f"results/{name}"))
        text.seek(0)
        try:
            converted = _predictions(text, device, stack)
        except (ValueError, csv.Error):  # `store_result` took any bytes.
            converted = text_contents(text, device)
        contents |= under(f"results/{name}", converted)
    return contents
