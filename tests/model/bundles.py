"""Small bundles that version 0.1.0 wrote, of simulated two-channel printers.

Each model stores its predictions for three tonals as `ramp`. The published network's layers were
cut to a few units, to keep its files small.
"""

import io
import shutil
from pathlib import Path

from printer_char.model.bundle import export_result, load_model, save_model, store_result

VERSION_1 = Path(__file__).with_name("version-1")
MODELS = ["rpdl", "rpdl-2022", "pdl", "density", "updated"]


def old_model(name="rpdl"):
    return load_model(VERSION_1 / f"{name}.h5")


def old_bundle(folder, name="rpdl"):
    return Path(shutil.copy(VERSION_1 / f"{name}.h5", folder))


def new_bundle(folder, name="rpdl"):
    """The same model in the present format, with nothing stored."""
    save_model(old_model(name), path := folder / f"new-{name}.h5")
    return path


def store(path, name, text, **options):
    store_result(path, name, io.BytesIO(text), load_model(path), **options)


def exported(path, name):
    return b"".join(export_result(path, name))
