"""What `evaluate` says of other measurements besides their statistics, and each patch's error."""

from pathlib import Path
from typing import TypedDict

import numpy as np

from printer_char.arrays import Bools, Floats
from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.formats import fields
from printer_char.formats.fields import TableSpec
from printer_char.formats.rows import Field
from printer_char.measurements.comparison import Comparison
from printer_char.measurements.patches import Patches
from printer_char.measurements.writing import open_table
from printer_char.model.accuracy import patch_errors
from printer_char.model.model import Model
from printer_char.neighbors import nearest
from printer_char.outputs import check_output

# What rounding in a file may change. A new print of the same recipe lies further off in Lab.
_SAME_TONAL = 0.002
_SAME_LAB = 0.015
_WORST_PATCHES = 5
_ENDINGS = ("", ".csv", ".tsv", ".jsonl")  # The other formats are for colors.
_ERRORS = {
    "de00": fields.DE00,
    "spectral_rmse": fields.SPECTRAL_RMSE,
    "alpha": fields.ALPHA_ERROR,
}
_DELTAS = Field(("DELTA_L", "DELTA_A", "DELTA_B"), 4)
_TRAINED_ON = Field(("TRAINED_ON",), 3, trimmed=True)


class WorstPatch(TypedDict):
    id: str
    de00: float
    tonals: list[float]  # On the device's scale.


class Overlap(TypedDict):
    """How many of the patches are no fair test."""

    training_patches: int  # The very readings that the model was fitted to, under any ID.
    training_recipes: int  # Other readings of tonals that it, or a parent of it, has seen.


def _is_training_patch(model: Model, measured: Patches) -> Bools:
    def places(patches: Patches) -> Floats:
        return np.hstack([patches.tonals / _SAME_TONAL, patches.lab / _SAME_LAB])

    distances, _ = nearest(places(measured), places(model.patches))
    return np.asarray(distances[:, 0] <= 1)


def overlap_with_training(model: Model, pairs: Comparison) -> Overlap:
    same_reading = _is_training_patch(model, pairs.measured)
    distances, _ = nearest(pairs.measured.tonals, model.printed)
    same_recipe = distances[:, 0] <= _SAME_TONAL
    return Overlap(
        training_patches=int(same_reading.sum()),
        training_recipes=int((same_recipe & ~same_reading).sum()),
    )


def worst_patches(pairs: Comparison) -> list[WorstPatch]:
    measured = pairs.measured
    errors = pairs.de00
    tonals = (measured.tonals * measured.device.scale).round(2)
    return [
        WorstPatch(id=measured.ids[row], de00=float(errors[row]), tonals=tonals[row].tolist())
        for row in np.argsort(-errors, kind="stable")[:_WORST_PATCHES]
    ]


def write_errors(model: Model, pairs: Comparison, output: PathLike, *, force: bool = False) -> None:
    """A row for each patch of `compare(model, patches)`: its ID, tonals and errors.

    DELTA_L, DELTA_A and DELTA_B are the reading less the prediction. TRAINED_ON is 1 for a reading
    that the model was fitted to.
    """
    check_output(output, "errors", force=force)
    if Path(output).suffix.lower() not in _ENDINGS:
        raise InputError(f"cannot write {output}: end its name in .csv, .tsv or .jsonl")
    measured = pairs.measured
    columns = {_ERRORS[name]: errors for name, errors in patch_errors(pairs).items()}
    columns[_DELTAS] = measured.lab - pairs.predicted.lab
    columns[_TRAINED_ON] = _is_training_patch(model, measured).astype(float)
    labels = {"SAMPLE_ID": measured.ids}
    if measured.names:
        labels["SAMPLE_NAME"] = measured.names
    spec = TableSpec(model.device, list(columns), list(labels), measured.viewing)
    with open_table(output, spec) as writer:
        writer.write(labels, measured.tonals, list(columns.values()))
