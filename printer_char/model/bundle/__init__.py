"""The bundle: one HDF5 file with a model, its patches, its record and any stored results."""

import io
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import IO

from printer_char.errors import InputError
from printer_char.files import PathLike, atomic_output, check_writable, hidden_beside
from printer_char.formats import hdf5
from printer_char.formats.hdf5 import Archive, Contents
from printer_char.formats.hdf5_table import TableSpool
from printer_char.model.bundle import results, version_1
from printer_char.model.bundle.layout import decode_model, encode_model
from printer_char.model.model import Model
from printer_char.outputs import check_output

_KIND = "model"


@contextmanager
def _open_bundle(path: PathLike) -> Iterator[Archive]:
    with hdf5.open_archive(path) as archive:
        if archive.kind == "measurements":
            raise InputError(f"{path} holds measurements, not a model; train on it first")
        if archive.kind != _KIND:
            raise InputError(f"{path} holds a {archive.kind}, not a model")
        yield archive


@contextmanager
def _locked(path: PathLike) -> Iterator[None]:
    """Writers take turns, so that none replaces the file with a copy that lacks another's work."""
    from filelock import FileLock

    bundle = Path(path).resolve()
    with FileLock(hidden_beside(bundle, "lock")) if bundle.is_file() else nullcontext():
        yield


def load_model(path: PathLike) -> Model:
    """The model in a bundle of any format version. The file is not changed."""
    with _open_bundle(path) as archive:
        return decode_model(archive)


def format_version(path: PathLike) -> int:
    with _open_bundle(path) as archive:
        return archive.version


def stored_results(path: PathLike) -> list[str]:
    """The names of the results that a bundle holds, oldest first."""
    with _open_bundle(path) as archive:
        return archive.names("results")


def save_model(model: Model, path: PathLike, *, force: bool = False) -> None:
    """Write a bundle. Without `force`, only a model with nothing stored is replaced."""
    contents = encode_model(model)
    check_writable(path)
    with _locked(path), atomic_output(path) as scratch:
        hdf5.write_archive(scratch, _KIND, contents)
        check_output(path, _KIND, force=force)


def check_storable(path: PathLike, name: str, *, force: bool = False) -> None:
    """Refuse, before any work is done, a result that could not be stored."""
    if not re.fullmatch(r"\w[\w .-]{0,99}", name):
        raise InputError(
            f"{name!r} cannot name a result; use up to 100 letters, digits, spaces and . _ -"
        )
    if name in stored_results(path) and not force:
        raise InputError(f"{path} already holds a result named {name}; `force=True` replaces it")
    check_writable(path)


def _write_converted(archive: Archive, target: Path, name: str, contents: Contents) -> None:
    """Write a bundle of version 1 anew, with a result added or replaced."""
    model = decode_model(archive)
    others = [other for other in archive.names("results") if other != name]
    with ExitStack() as stack:
        stored = version_1.converted_results(archive, others, model.device, stack)
        stored |= hdf5.under(f"results/{name}", contents)
        hdf5.write_archive(target, _KIND, encode_model(model) | stored)


def _store(path: PathLike, name: str, contents: Contents, model: Model, force: bool) -> None:
    check_writable(path)
    with _locked(path), atomic_output(path) as scratch, _open_bundle(path) as archive:
        check_storable(path, name, force=force)
        if decode_model(archive).record != model.record:
            raise InputError(f"{path} was replaced meanwhile, so {name} was not stored in it")
        if archive.version == 1:
            _write_converted(archive, scratch, name, contents)
        else:
            hdf5.copy_with_group(archive, scratch, f"results/{name}", contents)


def store_result(
    path: PathLike, name: str, text: IO[bytes], model: Model, *, force: bool = False
) -> None:
    """Add a result of `model`, the whole of a seekable file, to the bundle it was read from.

    `force` replaces one of that name. An older bundle is converted to the present format version.
    """
    if isinstance(text, io.TextIOBase) or not hasattr(text, "seek"):
        raise InputError("`text` must be a seekable file of bytes, such as io.BytesIO")
    _store(path, name, results.text_contents(text, model.device), model, force)


def store_predictions(
    path: PathLike, name: str, table: TableSpool, model: Model, *, force: bool = False
) -> None:
    """As `store_result`, for a table, which becomes numeric datasets."""
    _store(path, name, table.contents(), model, force)


def export_result(path: PathLike, name: str) -> Iterator[bytes]:
    """A stored result in blocks: predictions as CSV, and any other as it was given."""
    with _open_bundle(path) as archive:
        if name not in (names := archive.names("results")):
            raise InputError(
                f"{path} holds no result {name!r}; it has: {', '.join(names) or 'none'}"
            )
        yield from results.exported(archive, name)
