"""From a file, a model or measurements to a reference."""

import os
from pathlib import Path

from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.formats.kinds import stored
from printer_char.formats.kinds.embedded import is_profile
from printer_char.formats.sources import open_stream
from printer_char.measurements.patches import Patches
from printer_char.measurements.reading import read_measurements
from printer_char.model.bundle import load_model
from printer_char.model.model import Model
from printer_char.references.profiled import profile_reference
from printer_char.references.reference import MeasuredReference, ModelReference, Reference

ReferenceLike = Reference | Model | Patches | PathLike

_HEAD_BYTES = 128


def _head(path: PathLike) -> bytes:
    """Empty for a pipe, which can be read only once."""
    if not Path(path).is_file():
        return b""
    with open_stream(path) as (stream, _):
        return stream.read(_HEAD_BYTES)


def is_bundle(path: PathLike) -> bool:
    """Whether the file holds a model."""
    if not _head(path).startswith(stored.SIGNATURE):
        return False
    from printer_char.formats.hdf5 import open_archive

    with open_archive(Path(path)) as archive:
        return archive.kind == "model"


def load_reference(path: PathLike, *, condition: str | None = None) -> Reference:
    """A bundle, an ICC profile or a file of measurements, known by its content.

    `condition` picks M0 to M3 where measurements hold several.
    """
    if is_bundle(path):
        return reference_of(load_model(path), Path(path).name)
    if is_profile(_head(path)):
        return profile_reference(path)
    return reference_of(read_measurements(path, condition=condition))


def reference_of(given: ReferenceLike, name: str | None = None) -> Reference:
    """`name` titles a model or measurements; the latter are otherwise known by their files."""
    if isinstance(given, Reference):
        return given
    if isinstance(given, Model):
        return ModelReference("model", name, given.patches, given)
    if isinstance(given, Patches):
        files = ", ".join(source.name for source in given.sources)
        return MeasuredReference("measurements", name or files or None, given)
    if isinstance(given, str | os.PathLike):
        return load_reference(given)
    raise InputError(f"a {type(given).__name__} is neither a model, measurements nor a file's name")
