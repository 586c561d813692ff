"""Patches as the contents of an HDF5 archive."""

import json
import re
from dataclasses import asdict, fields, is_dataclass, replace
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin

import numpy as np

from printer_char.errors import InputError
from printer_char.formats.hdf5 import Archive, Contents, Data, decoded, under
from printer_char.formats.hdf5_table import QUANTITIES, quantity_data, tonal_data
from printer_char.measurements.patches import Patches

T = TypeVar("T")

_LABELS = ("ids", "names", "places")
_APART = ("description", "channels")  # The datasets that are no field of `Patches`.


def _rebuilt_value(hint: Any, value: Any) -> Any:
    if isinstance(hint, UnionType):
        hint = get_args(hint)[0]  # The other is None.
    if isinstance(value, list):
        inner = get_args(hint)[0] if get_origin(hint) is tuple else None
        return tuple(_rebuilt_value(inner, item) for item in value)
    if not isinstance(value, dict):
        return value
    if isinstance(hint, type) and is_dataclass(hint):
        return rebuilt(hint, value)
    return {key: _rebuilt_value(None, item) for key, item in value.items()}


def rebuilt(kind: type[T], saved: dict[str, Any]) -> T:
    """A dataclass from the JSON of its fields. Any that it has gained keep their default."""
    known = [field for field in fields(kind) if field.name in saved]  # type: ignore[arg-type]
    return kind(**{field.name: _rebuilt_value(field.type, saved[field.name]) for field in known})


def _array_data(name: str, patches: Patches) -> Data:
    values = getattr(patches, name)
    if name == "tonals":
        return tonal_data(values, 1, "patches")
    if name in QUANTITIES:
        return quantity_data(name, values, "patches", **asdict(patches.viewing))
    return Data(values, "nm" if name == "wavelengths" else "")


def encode_patches(patches: Patches) -> Contents:
    """The group `patches`: a dataset for each array and label, and the other fields as JSON."""
    contents = {"channels": Data(patches.device.channels)}
    description = {}
    for name, value in asdict(patches).items():
        if isinstance(value, np.ndarray):
            contents[name] = _array_data(name, patches)
        elif name in _LABELS and value is not None:
            contents[name] = Data(np.array(value, str), axes=("patches",))
        else:
            description[name] = value
    return under("patches", contents | {"description": Data(json.dumps(description))})


def _without_folders(patches: Patches) -> Patches:
    """In format version 1, a note on a file began with its whole path."""
    names = "|".join(re.escape(source.name) for source in patches.sources)
    folders = re.compile(rf"^.*[/\\](?={names})")
    return replace(
        patches,
        decisions=tuple(folders.sub("", note) for note in patches.decisions),
        warnings=tuple(folders.sub("", note) for note in patches.warnings),
    )


def _check_shapes(patches: Patches, source: str) -> None:
    bands = np.size(patches.wavelengths if patches.wavelengths is not None else ())
    rows = {"tonals": (len(patches.device.channels),), "lab": (3,), "spectra": (bands,)}
    for name in ("names", "places", "alpha", *rows):
        values = getattr(patches, name)
        if values is not None and np.shape(values) != (len(patches), *rows.get(name, ())):
            raise InputError(f"{source}: patches/{name} does not fit its {len(patches)} patches")


def decode_patches(archive: Archive) -> Patches:
    """The patches of a file of measurements, or those that a model was trained on."""
    names = [name for name in archive.names("patches") if name not in _APART]
    if not names:
        raise InputError(f"{archive.name} holds a {archive.kind} that was computed, not measured")
    arrays = {name: archive.array(f"patches/{name}") for name in names}
    labels = {name: decoded(arrays[name]) for name in _LABELS if name in arrays}
    with archive.decoding("patches/description") as description:
        patches = rebuilt(Patches, description | arrays | labels)
    _check_shapes(patches, archive.name)
    return _without_folders(patches) if archive.version == 1 else patches
