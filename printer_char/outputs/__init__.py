"""The one check of an output, which is made before any work is done.

An output never replaces an input. Without `force` it replaces only a file that can be made again:
one of its own kind that printer-char wrote, and that holds neither readings nor stored results.
"""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import IO, TYPE_CHECKING

from printer_char.errors import InputError
from printer_char.files import PathLike, check_writable, writing_to

if TYPE_CHECKING:
    from printer_char.outputs.kinds import Predictor

SPLIT_FILES = ("train.csv", "test.csv", "folds.csv")
SAVED_MODEL_NOTE = "assets.extra/printer-char.json"
_SAVED_MODEL_PARTS = {"saved_model.pb", "fingerprint.pb", "variables", "assets", "assets.extra"}
_STANDARD_STREAM = "-"
_STREAMED = ("chart", "predictions", "separations", "curves", "report")


def _check_no_input(path: Path, inputs: Iterable[PathLike | None]) -> None:
    for given in filter(None, inputs):
        # Standard input may be redirected from the file to be written.
        source = Path("/dev/stdin" if str(given) == _STANDARD_STREAM else given)
        if path.is_file() and source.exists() and path.samefile(source):
            raise InputError(f"{path} is also an input; give `output` another name")


def _check_replaceable(path: Path, kind: str, model: "Predictor | None") -> None:
    if path.is_file() and path.stat().st_size:
        from printer_char.outputs.kinds import objection_to_replacing  # It loads the readers.

        if objection := objection_to_replacing(path, kind, model):
            raise InputError(f"{path} {objection}; `force=True` replaces it")


def _check_split(folder: Path, inputs: list[PathLike | None], force: bool) -> None:
    with writing_to(folder):
        first_missing = next((p for p in [*folder.parents[::-1], folder] if not p.exists()), None)
    if first_missing or not folder.is_dir():
        check_writable(first_missing or folder, folder=True)
        return
    for name in SPLIT_FILES:
        check_output(folder / name, "measurements", inputs, force=force)


def _check_saved_model(folder: Path, force: bool) -> None:
    """The folder is replaced whole, so not even `force` takes one that holds anything else."""
    with writing_to(folder):
        names = {part.name for part in folder.iterdir()} if folder.is_dir() else set()
    if others := names - _SAVED_MODEL_PARTS if "saved_model.pb" in names else names:
        raise InputError(f"{folder} holds other files, such as {min(others)}; name a new folder")
    check_writable(folder, folder=True)
    if names and not force and not (folder / SAVED_MODEL_NOTE).exists():
        raise InputError(f"{folder} is not a SavedModel of ours; `force=True` replaces it")


def check_output(
    output: PathLike | IO[bytes] | None,
    kind: str,
    inputs: Iterable[PathLike | None] = (),
    *,
    force: bool = False,
    model: "Predictor | None" = None,
) -> None:
    """Refuse an output that cannot be written, or that would replace what cannot be made again.

    `kind` is one of those in kinds.py, or the folder of a "split" or a "saved model". `model` is
    the one that makes predictions or separations.
    """
    if not isinstance(output, str | os.PathLike):
        return
    path = Path(output)
    if kind == "split":
        _check_split(path, list(inputs), force)
    elif kind == "saved model":
        _check_saved_model(path, force)
    elif str(path) != _STANDARD_STREAM:
        check_writable(path)
        _check_no_input(path, inputs)
        if not force:
            _check_replaceable(path, kind, model)
    elif kind not in _STREAMED:
        raise InputError("this cannot go to standard output; give `output` a file name")
