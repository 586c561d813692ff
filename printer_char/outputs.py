"""The one check of an output, which is made before any work is done.

An output never replaces an input. Without `force` it replaces only a file that can be made again:
one of its own kind that printer-char wrote, and that holds neither readings nor stored results.
"""

import json
import os
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NamedTuple, Protocol

from printer_char.errors import InputError
from printer_char.files import PathLike, check_writable, writing_to

if TYPE_CHECKING:
    from printer_char.formats.table import Block, Table

SPLIT_FILES = ("train.csv", "test.csv", "folds.csv")
SAVED_MODEL_NOTE = "assets.extra/printer-char.json"
_SAVED_MODEL_PARTS = {"saved_model.pb", "fingerprint.pb", "variables", "assets", "assets.extra"}
_STANDARD_STREAM = "-"
_OUR_NAME = "printer-char"
_HEAD_BYTES = 1 << 16
_MOST_REPORT_BYTES = 64 << 20
_CHECKED_ROWS = 20_000  # More than any measured chart has, so a longer list is not read to its end.
# By how much a predicted quantity may differ once it and its tonals have been rounded in a file.
_ROUNDING = {"lab": 0.01, "xyz": 0.01, "spectra": 0.0002, "alpha": 0.0002}
_DECLARATIONS = {"CONDITION", "CALIBRATION", "ILLUMINANT", "OBSERVER"}


class Predictor(Protocol):
    """What this floor needs of a `Model`."""

    @property
    def device(self) -> Any: ...

    def predict(self, tonals: Any, *, scale: float | None, viewing: Any) -> Any: ...


class _Existing(NamedTuple):
    """A file that an output would replace."""

    path: Path
    head: bytes
    model: Predictor | None

    @property
    def is_hdf5(self) -> bool:
        return self.head.startswith(b"\x89HDF")

    def archive(self) -> tuple[str, set[str]]:
        """The kind of one of our HDF5 files, and the names at its root."""
        from printer_char.formats.hdf5 import open_archive

        with open_archive(self.path) as archive:
            return archive.kind, {name.partition("/")[0] for name in archive.checksums}

    def tables(self) -> Generator["Table", None, None]:
        from printer_char.formats.sources import open_stream, read_tables

        with open_stream(self.path) as (stream, source):
            yield from read_tables(stream, source)

    @property
    def is_our_cgats(self) -> bool:
        return f'\nORIGINATOR "{_OUR_NAME}"'.encode() in self.head

    @property
    def csv_header(self) -> list[str]:
        return self.head.partition(b"\n")[0].decode(errors="replace").strip().split(",")


def _is_model(file: _Existing) -> bool:
    kind, names = file.archive()
    return kind == "model" and "results" not in names


def _is_lut(file: _Existing) -> bool:
    return file.archive()[0] == "lut"


def _is_icc(file: _Existing) -> bool:
    """By the header's creator. Version 0.1.0 left that empty, and had one copyright notice."""
    signature = file.head[36:40]
    creator = file.head[80:84]
    if signature == b"acsp" and creator == bytes(4):
        whole = file.path.read_bytes()
        return any("No copyright is claimed".encode(c) in whole for c in ("ascii", "utf-16-be"))
    return (signature, creator) == (b"acsp", b"pchr")


def _is_image(file: _Existing) -> bool:
    if file.head.startswith(b"\x89PNG"):
        return f"tEXtSoftware\0{_OUR_NAME}".encode() in file.head
    import tifffile

    with tifffile.TiffFile(file.path) as tiff:
        return tiff.pages.first.software.startswith(_OUR_NAME)


def _is_report(file: _Existing) -> bool:
    if file.head.startswith(b"{") and file.path.stat().st_size < _MOST_REPORT_BYTES:
        keys = json.loads(file.path.read_bytes()).keys()
        return bool(keys >= {"verdict", "checks"} or keys >= {"laws", "forecast"})
    return file.head.startswith(b"<!DOCTYPE html>") and b'<p class="kind">' in file.head


def _is_curves(file: _Existing) -> bool:
    from printer_char.formats.columns import find_layout

    if file.head.startswith(b"CAL"):
        return file.is_our_cgats
    first, *channels = file.csv_header
    return first == "INPUT" and 0 < len(channels) == len(find_layout(channels).device)


def _is_errors(file: _Existing) -> bool:
    with closing(file.tables()) as tables:
        return "TRAINED_ON" in next(tables).columns


def _is_chart(file: _Existing) -> bool:
    """Nothing but IDs and tonals, to the last row."""
    from printer_char.formats.columns import find_layout

    if not file.is_our_cgats and file.csv_header[0] != "SAMPLE_ID":
        return False
    is_ti1 = file.head.startswith(b"CTI1")  # Its XYZ and its later tables only guide printtarg.
    for table in file.tables():
        layout = find_layout(table.columns)
        expected = len(layout.labels) + len(layout.device) + is_ti1 * len(layout.xyz)
        if not layout.device or len(table.columns) != expected:
            return False
        for block in table.blocks:
            block.numbers(layout.device)
        if is_ti1:
            break
    return True


def _agrees(block: "Block", columns: tuple[str, ...], model: Predictor) -> bool:
    """Whether the colors in these rows are what the model gives for their tonals."""
    from printer_char.colorimetry.weights import D50, Viewing
    from printer_char.formats.hdf5_table import quantity_of

    viewing = D50
    if {"ILLUMINANT", "OBSERVER"} <= set(columns):
        illuminant = block.text(columns.index("ILLUMINANT"))[0]
        viewing = Viewing(illuminant, int(block.numbers([columns.index("OBSERVER")])[0, 0]))
    tonals = block.numbers([columns.index(channel) for channel in model.device.channels])
    prediction = model.predict(tonals, scale=model.device.scale, viewing=viewing)
    for quantity, rounding in _ROUNDING.items():
        if places := [at for at, name in enumerate(columns) if quantity_of(name) == quantity]:
            written = block.numbers(places)
            if abs(getattr(prediction, quantity).reshape(written.shape) - written).max() > rounding:
                return False
    return True


def _is_computed(file: _Existing, *, separations: bool) -> bool:
    """CSV cannot say that its colors were not measured, so the model has to bear that out."""
    from printer_char.formats.hdf5_table import KIND, quantity_of

    if file.is_hdf5:
        kind, names = file.archive()
        return kind == KIND and ("de00" in names) == separations
    with closing(file.tables()) as tables:
        table = next(tables)
        computed = [name for name in table.columns if quantity_of(name)]
        if not computed or ("DE00" in computed) != separations:
            return False
        if file.is_our_cgats:
            return table.keyword("DESCRIPTOR").endswith("not measurements")
        if file.model is None:
            return False
        ours = {"SAMPLE_ID", "SAMPLE_NAME", *file.model.device.channels, *computed, *_DECLARATIONS}
        if not ours.issuperset(table.columns):
            return False
        rows = 0
        for block in table.blocks:
            if not _agrees(block, table.columns, file.model):
                return False
            if (rows := rows + len(block)) >= _CHECKED_ROWS:
                break
    return True


class _Kind(NamedTuple):
    objection: str  # To replacing a file that `can_replace` turns down.
    can_replace: Callable[[_Existing], bool]
    streams: bool = False  # It may go to standard output.


def _not_ours(what: str) -> str:
    return f"is not {what} that printer-char wrote"


_KINDS = {
    "measurements": _Kind(
        "exists and may hold readings, which cannot be made again", lambda _: False
    ),
    "model": _Kind(_not_ours("a model"), _is_model),
    "lut": _Kind(_not_ours("a lookup table"), _is_lut),
    "icc": _Kind(_not_ours("an ICC profile"), _is_icc),
    "image": _Kind(_not_ours("an image"), _is_image),
    "report": _Kind(_not_ours("a report"), _is_report, streams=True),
    "curves": _Kind(_not_ours("a file of curves"), _is_curves, streams=True),
    "errors": _Kind(_not_ours("a list of errors"), _is_errors),
    "chart": _Kind("is not a bare chart, and may hold readings", _is_chart, streams=True),
    "predictions": _Kind(
        "does not hold this model's predictions, and may hold readings",
        lambda file: _is_computed(file, separations=False),
        streams=True,
    ),
    "separations": _Kind(
        "does not hold this model's separations, and may hold readings",
        lambda file: _is_computed(file, separations=True),
        streams=True,
    ),
}


def _objection(file: _Existing, kind: _Kind) -> str | None:
    """Why the file should stay. One that cannot be read is not known to be ours."""
    from printer_char.formats.hdf5 import open_archive

    try:
        if file.is_hdf5:
            with open_archive(file.path) as archive:
                if stored := archive.names("results"):
                    return f"holds stored results ({', '.join(stored)})"
        if kind.can_replace(file):
            return None
    except ValueError:
        pass
    return kind.objection


def _check_no_input(path: Path, inputs: Iterable[PathLike | None]) -> None:
    for given in filter(None, inputs):
        # Standard input may be redirected from the file to be written.
        source = Path("/dev/stdin" if str(given) == _STANDARD_STREAM else given)
        if os.path.exists(source) and path.is_file() and path.samefile(source):  # noqa: PTH110
            raise InputError(f"{path} is also an input; give `output` another name")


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
    check_writable(folder, folder=True)
    names = {part.name for part in folder.iterdir()} if folder.exists() else set()
    if others := sorted(names - _SAVED_MODEL_PARTS):
        raise InputError(f"{folder} holds other files, such as {others[0]}; name a new folder")
    if names and not force and not (folder / SAVED_MODEL_NOTE).exists():
        raise InputError(f"{folder} {_not_ours('a SavedModel')}; `force=True` replaces it")


def check_output(
    output: PathLike | IO[bytes] | None,
    kind: str,
    inputs: Iterable[PathLike | None] = (),
    *,
    force: bool = False,
    model: Predictor | None = None,
) -> None:
    """Refuse an output that cannot be written, or that would replace what cannot be made again.

    `kind` is one of `_KINDS`, or the folder of a "split" or a "saved model". `model` is the one
    that makes predictions or separations.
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
        if not force and path.is_file() and path.stat().st_size:
            with path.open("rb") as file:
                existing = _Existing(path, file.read(_HEAD_BYTES), model)
            if objection := _objection(existing, _KINDS[kind]):
                raise InputError(f"{path} {objection}; `force=True` replaces it")
    elif not _KINDS[kind].streams:
        raise InputError("this cannot go to standard output; give `output` a file name")
