"""Stored results. Each is a group under `results`, with a table, an audit or a text."""

import io
import json
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, cast

import numpy as np

from printer_char.colorimetry.weights import D50, Viewing
from printer_char.formats.hdf5 import BLOCK_BYTES, Archive, Blocks, Contents, Data
from printer_char.formats.hdf5_table import StoredTable
from printer_char.measurements.patches import Device
from printer_char.measurements.stored import decode_patches
from printer_char.model.bundle.figures import audit_contents
from printer_char.model.record import Audit

AUDIT = "audit"  # The name under which `audit --store` keeps its result.


def _as_audit(text: bytes) -> Audit | None:
    with suppress(ValueError):
        found = json.loads(text)
        if isinstance(found, dict) and Audit.__required_keys__ <= found.keys():
            return cast(Audit, found)
    return None


def _as_string(text: bytes) -> str | None:
    """An HDF5 string is UTF-8, and ends at a null."""
    with suppress(UnicodeDecodeError):
        if text and b"\0" not in text:
            return text.decode()
    return None


def text_contents(text: IO[bytes], device: Device) -> Contents:
    """A seekable file, byte for byte: a string if it is a short text, and otherwise bytes.

    The figures of an audit become datasets too.
    """
    size = text.seek(0, io.SEEK_END)
    text.seek(0)
    if size <= BLOCK_BYTES and (string := _as_string(whole := text.read())):
        audit = _as_audit(whole)
        return {"text": Data(string), **(audit_contents(audit, device) if audit else {})}
    text.seek(0)
    blocks = (np.frombuffer(block, np.uint8) for block in iter(lambda: text.read(BLOCK_BYTES), b""))
    return {"text": Data(Blocks((size,), np.dtype(np.uint8), blocks))}


def _text_name(archive: Archive, name: str) -> str:
    return f"results/{name}" if archive.version == 1 else f"results/{name}/text"


def stored_audit(archive: Archive) -> Audit | None:
    name = _text_name(archive, AUDIT)
    if name not in archive or archive.dataset(name).nbytes > BLOCK_BYTES:
        return None
    return _as_audit(archive.array(name).tobytes())


def _as_csv(table: StoredTable, device: Device) -> Iterator[bytes]:
    from printer_char.formats.fields import TableSpec
    from printer_char.measurements.writing import open_table

    illuminant = table.about.get("illuminant", D50.illuminant)
    observer = int(table.about.get("observer", D50.observer))
    viewing = Viewing(illuminant, observer)
    spec = TableSpec(device, table.fields, table.labels, viewing, kind="predictions")
    text = io.BytesIO()
    with open_table(text, spec, "csv") as writer:
        for labels, (tonals, *values) in table.parts():
            writer.write(labels, tonals / table.scale, values)
            yield text.getvalue()
            text.seek(0)
            text.truncate()
    yield text.getvalue()


def exported(archive: Archive, name: str) -> Iterator[bytes]:
    """A text as it was stored, and a table as CSV."""
    if (text := _text_name(archive, name)) in archive:
        return archive.stream(text)
    return _as_csv(StoredTable(archive, f"results/{name}"), decode_patches(archive).device)
