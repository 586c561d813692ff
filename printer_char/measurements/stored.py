"""Patches as the contents of an HDF5 archive."""

import json
from dataclasses import asdict
from typing import Any

from printer_char.colorimetry.weights import Viewing
from printer_char.formats.hdf5 import Archive, Content
from printer_char.measurements.patches import Device, Patches, Source

_ARRAYS = ("tonals", "lab", "wavelengths", "spectra", "alpha")


def frozen(fields: dict[str, Any]) -> dict[str, Any]:
    """JSON turns tuples into lists; this turns them back."""
    return {key: tuple(item) if isinstance(item, list) else item for key, item in fields.items()}


def encode_patches(patches: Patches) -> dict[str, Content]:
    fields = asdict(patches)
    arrays = {f"patches/{name}": fields.pop(name) for name in _ARRAYS}
    present = {name: array for name, array in arrays.items() if array is not None}
    return {"patches/description": json.dumps(fields), **present}


def decode_patches(archive: Archive) -> Patches:
    fields = json.loads(archive.text("patches/description"), object_hook=frozen)
    fields["device"] = Device(**fields["device"])
    fields["viewing"] = Viewing(**fields["viewing"])
    fields["sources"] = tuple(Source(**source) for source in fields["sources"])
    arrays = {n: archive.array(f"patches/{n}") for n in _ARRAYS if f"patches/{n}" in archive}
    patches = Patches(**(fields | arrays))
    widths = {
        "tonals": (len(patches.device.channels),),
        "lab": (3,),
        "spectra": (len(arrays.get("wavelengths", ())),),
        "alpha": (),
    }
    if any(arrays[n].shape != (len(patches), *widths[n]) for n in widths.keys() & arrays.keys()):
        raise ValueError("the patches' arrays differ in size")
    return patches
