"""A record's figures as numeric datasets, for h5py and MATLAB. We read the record's JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from printer_char.formats.hdf5 import Contents, Data, under
from printer_char.formats.hdf5_table import tonal_data
from printer_char.measurements.comparison import Accuracy
from printer_char.measurements.patches import Device
from printer_char.model.accuracy import compare_held_out, patch_errors
from printer_char.model.model import Model
from printer_char.model.record import Audit, Rung

_SEARCHES = ("uniform", "faces", "climb")
_LAPLACIAN_UNITS = "L* per full channel squared"
_UNITS = {
    "samples": "tonals",
    "violations": "tonals",
    "worst_slope": "L*, alpha or reflectance per full channel; positive violates",
    "mean_laplacian": _LAPLACIAN_UNITS,
    "weight": "factor of the loss",
    "validation_de00": "dE00",
    "de00": "dE00",
    "spectral_rmse": "reflectance factor",
    "alpha": "0-1",
}


def _searches(
    searches: Sequence[Mapping[str, Any]], axes: Mapping[str, Sequence[str]], device: Device
) -> Contents:
    """`searches` lie along `axes`, row by row."""
    shape = [len(labels) for labels in axes.values()]
    contents = {axis: Data(np.array(labels, str)) for axis, labels in axes.items()}
    for key, dtype in (("samples", int), ("violations", int), ("worst_slope", float)):
        values = np.array([search[key] for search in searches], dtype).reshape(shape)
        contents[key] = Data(values, _UNITS[key], tuple(axes))
    worst = np.reshape([search["worst_at"] for search in searches], (*shape, len(device.channels)))
    contents["worst_tonals"] = tonal_data(worst, device.scale, *axes)
    return contents | {"channels": Data(device.channels)}


def audit_contents(audit: Audit, device: Device) -> Contents:
    relations: Sequence[Mapping[str, Any]] = audit["relations"]
    axes = {"relations": [relation["relation"] for relation in relations], "searches": _SEARCHES}
    searches = [relation[search] for relation in relations for search in _SEARCHES]
    contents = _searches(searches, axes, device)
    contents["mean_laplacian"] = Data(audit["mean_laplacian"], _LAPLACIAN_UNITS)
    if members := audit.get("members"):
        violations = np.array([member["violations"] for member in members], int)
        laplacians = [member["mean_laplacian"] for member in members]
        contents["member_violations"] = Data(violations, "tonals", ("members", "relations"))
        contents["member_samples"] = Data(members[0]["samples"], "tonals")
        contents["member_laplacian"] = Data(laplacians, _LAPLACIAN_UNITS, ("members",))
    if grey := audit.get("grey_axis"):
        contents |= under("grey_axis", _searches([grey], {}, device))
    return contents


def _ladders(rungs: Sequence[Rung]) -> Contents:
    """A column for each key of the rungs that holds a number or a text."""
    contents = {}
    for key in rungs[0] if rungs else ():
        column = [rung.get(key) for rung in rungs]
        if key == "relation":
            column = [-1 if index is None else index for index in column]
        if not any(isinstance(value, dict | list) for value in column):
            values: Any = ["" if value is None else value for value in column]
            contents[key] = Data(values, _UNITS.get(key, ""), ("rungs",))
    return contents


def _statistics(accuracy: Accuracy) -> Contents:
    contents = {"statistics": Data(list(accuracy["de00"]))}
    for key in ("de00", "spectral_rmse", "alpha"):
        if isinstance(figures := accuracy.get(key), dict):
            contents[key] = Data(list(figures.values()), _UNITS[key], ("statistics",))
    return contents


def figure_contents(model: Model) -> Contents:
    """The groups `audit`, `ladders`, `held_out`, `cross_validation` and `test`."""
    record = model.record
    errors = patch_errors(compare_held_out(model))
    held_out = {key: Data(values, _UNITS[key], ("patches",)) for key, values in errors.items()}
    return {
        **under("audit", audit_contents(record["audit"], model.device)),
        **under("ladders", _ladders(record["escalation"])),
        **under("held_out", held_out),
        **under("cross_validation", _statistics(record["cross_validation"])),
        **under("test", _statistics(record["test"]) if record["test"] else {}),
    }
