"""The ensemble as a TensorFlow SavedModel, traced from the formulas that `predict` runs."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from printer_char import __version__
from printer_char.arrays import Namespace, Tensor
from printer_char.colorimetry.cielab import xyz_to_lab
from printer_char.errors import InputError
from printer_char.files import PathLike, atomic_folder
from printer_char.model.model import Model
from printer_char.outputs import SAVED_MODEL_NOTE, check_output
from printer_char.training.engine import load_engine


def _respond(xp: Namespace, model: Model, tonals: Tensor) -> dict[str, Tensor]:
    """For tonals (n, channels) on the device's scale."""
    ensemble = model.ensemble.served
    bands, alpha = ensemble.each_member(xp, xp.transpose(tonals / model.device.scale))
    bands, alpha = ensemble.within_limits(xp, xp.mean(bands, 0), xp.mean(alpha, 0))
    bands = xp.transpose(bands)  # (n, bands)
    xyz = xp.matmul(bands, ensemble.weights.astype(np.float32))
    outputs = {"lab": xyz_to_lab(xyz, ensemble.white.astype(np.float32), xp)}
    if model.wavelengths is not None:
        outputs["spectra"] = bands
    if model.has_alpha:
        outputs["alpha"] = alpha
    return outputs


def _note(model: Model) -> dict[str, Any]:
    """What the tensors' axes mean."""
    return {
        "channels": model.device.channels,
        "device_scale": model.device.scale,
        "mixture": model.mixture and asdict(model.mixture),
        "wavelengths": None if model.wavelengths is None else model.wavelengths.tolist(),
        "viewing": str(model.profile.viewing),
        "trained": model.record["created"],
        "exported_with": f"printer-char {__version__}",
    }


def export_model(model: Model, folder: PathLike, *, force: bool = False) -> None:
    """Write a SavedModel that can be differentiated, and that needs only TensorFlow to run.

    It is called with float32 tonals (n, channels) on the device's scale, and gives a dict of `lab`
    (n, 3) and, if the model has them, `spectra` (n, bands) and `alpha` (n,). It checks no range.
    """
    check_output(folder, "saved model", force=force)
    engine = load_engine("cpu")
    if engine.name != "tensorflow":
        raise InputError("a SavedModel needs TensorFlow; install it, and unset KERAS_BACKEND")
    import tensorflow as tf

    rows = tf.TensorSpec((None, model.ensemble.channels), tf.float32, "tonals")
    printer = tf.Module()
    printer.__call__ = tf.function(
        lambda tonals: _respond(engine.xp, model, tonals), input_signature=[rows], autograph=False
    )
    with atomic_folder(folder) as scratch:
        try:
            tf.saved_model.save(printer, str(scratch), signatures=printer.__call__)
        except tf.errors.OpError as error:  # TensorFlow's own form of a full disk.
            raise OSError(error.message) from error
        note = scratch / SAVED_MODEL_NOTE
        note.parent.mkdir()
        note.write_text(json.dumps(_note(model), indent=2) + "\n", encoding="utf-8")
