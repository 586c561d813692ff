"""The bundle: one HDF5 file with a model, its patches, its record and any stored results."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO

import numpy as np

from printer_char.errors import InputError
from printer_char.files import PathLike, atomic_output, check_output
from printer_char.formats.hdf5 import Archive, copy_with_text, open_archive, write_archive
from printer_char.measurements import stored
from printer_char.model.bundle.profile import decode_profile, encode_profile
from printer_char.model.ensemble import Ensemble
from printer_char.model.model import Model
from printer_char.model.record import Record

_KIND = "model"


@contextmanager
def _open_bundle(path: PathLike) -> Iterator[Archive]:
    with open_archive(Path(path)) as archive:
        if archive.kind != _KIND:
            raise InputError(f"{path} holds {archive.kind}, not a model; train on it first")
        yield archive


@contextmanager
def _locked(path: PathLike) -> Iterator[None]:
    """Writers take turns, so that none replaces the file with a copy that lacks another's work."""
    from filelock import FileLock

    bundle = Path(path).resolve()
    with FileLock(bundle.with_name(f".{bundle.name}.lock")) if bundle.is_file() else nullcontext():
        yield


def load_model(path: PathLike) -> Model:
    with _open_bundle(path) as archive:
        patches, about = stored.decode_patches(archive), json.loads(archive.text("network"))
        ensemble = Ensemble(
            network=about["name"],
            channels=len(patches.device.channels),
            params={name: archive.array(f"params/{name}") for name in archive.names("params")},
            weights=archive.array("tristimulus_weights"),
            ceiling=archive.array("ceiling"),
            has_alpha=about["has_alpha"],
        )
        record = json.loads(archive.text("record"))
        if missing := Record.__required_keys__ - record.keys():
            raise ValueError(f"the record lacks {min(missing)}")
        if not np.isfinite(ensemble.lab(patches.tonals[:1])).all():
            raise ValueError("the weights give no color")
        folds, profile = archive.array("folds"), decode_profile(archive)
        inherited = archive.array("inherited") if "parent" in record else None
        return Model(ensemble, patches, folds, profile, record, inherited)


def stored_results(path: PathLike) -> list[str]:
    with _open_bundle(path) as archive:
        return archive.names("results")


def check_replaceable(path: PathLike, *, force: bool = False) -> None:
    """Refuse to write over a bundle that holds stored results."""
    if force or not Path(path).is_file():
        return
    with Path(path).open("rb") as existing:
        if existing.read(4) != b"\x89HDF":
            return
    try:
        with open_archive(Path(path)) as archive:
            names = archive.names("results")
    except InputError as error:
        raise InputError(f"{error}\nit may hold stored results; --force replaces it") from error
    if names:
        raise InputError(f"{path} holds stored results ({', '.join(names)}); --force replaces it")


def save_model(model: Model, path: PathLike, *, force: bool = False) -> None:
    ensemble = model.ensemble
    contents = {
        "network": json.dumps({"name": ensemble.network, "has_alpha": ensemble.has_alpha}),
        **{f"params/{name}": array for name, array in ensemble.params.items()},
        "tristimulus_weights": ensemble.weights,
        "ceiling": ensemble.ceiling,
        "folds": model.folds,
        **({} if model.inherited is None else {"inherited": model.inherited}),
        "record": json.dumps(model.record, allow_nan=False),
        **stored.encode_patches(model.patches),
        **encode_profile(model.profile),
    }
    check_output(path)
    with _locked(path), atomic_output(path) as scratch:
        check_replaceable(path, force=force)
        write_archive(scratch, _KIND, contents)


def check_storable(path: PathLike, name: str, *, force: bool = False) -> None:
    if not re.fullmatch(r"\w[\w .-]{0,99}", name):
        raise InputError(f"--store {name!r}: use up to 100 letters, digits, spaces and . _ -")
    if name in stored_results(path) and not force:
        raise InputError(f"{path} already holds a result named {name}; --force replaces it")


def store_result(
    path: PathLike, name: str, text: IO[bytes], model: Model, *, force: bool = False
) -> None:
    """Add a result of `model`, the whole of a seekable file, to the bundle it was read from."""
    with _locked(path), atomic_output(path) as scratch:
        check_storable(path, name, force=force)
        if load_model(path).record != model.record:
            raise InputError(f"{path} was replaced meanwhile, so {name} was not stored in it")
        copy_with_text(Path(path), scratch, f"results/{name}", text)


def export_result(path: PathLike, name: str) -> Iterator[bytes]:
    """The bytes of a stored result, in blocks."""
    with _open_bundle(path) as archive:
        if name not in (names := archive.names("results")):
            raise InputError(
                f"{path} holds no result {name!r}; it has: {', '.join(names) or 'none'}"
            )
        yield from archive.stream(f"results/{name}")
