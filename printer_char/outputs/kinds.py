"""Each kind of output, and how to tell that an existing file is an earlier one of ours."""

import json
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from printer_char.colorimetry.weights import D50, Viewing
from printer_char.formats.columns import find_layout
from printer_char.formats.hdf5 import SIGNATURE, open_archive
from printer_char.formats.hdf5_table import KIND, quantity_of
from printer_char.formats.sources import open_stream, read_tables
from printer_char.formats.table import Block, Table

_OUR_NAME = "printer-char"
_HEAD_BYTES = 1 << 16
_MOST_REPORT_BYTES = 64 << 20
_REPORT_KEYS = ({"verdict", "checks"}, {"verdict", "trend"}, {"laws", "forecast"})
_CHECKED_ROWS = 20_000  # More than a measured chart has, so a longer list is not read to its end.
# By how much a predicted quantity may differ once it and its tonals have been rounded in a file.
_ROUNDING = {"lab": 0.01, "xyz": 0.01, "srgb": 0.0002, "spectra": 0.0002, "alpha": 0.0002}
_VIEWING = {"ILLUMINANT", "OBSERVER"}


class Predictor(Protocol):
    """What is needed here of a `Model`, which lives on a higher floor."""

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
        return self.head.startswith(SIGNATURE)

    def archive(self) -> tuple[str, set[str]]:
        """The kind of one of our HDF5 files, and the names at its root."""
        with open_archive(self.path) as archive:
            return archive.kind, {name.partition("/")[0] for name in archive.checksums}

    def tables(self) -> Generator[Table, None, None]:
        with open_stream(self.path) as (stream, source):
            yield from read_tables(stream, source)

    @property
    def is_our_cgats(self) -> bool:
        return f'\nORIGINATOR "{_OUR_NAME}"'.encode() in self.head

    @property
    def csv_header(self) -> list[str]:
        return self.head.partition(b"\n")[0].decode(errors="replace").strip().split(",")


def _is_model(file: _Existing) -> bool:
    return file.archive()[0] == "model"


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
        return any(keys >= marks for marks in _REPORT_KEYS)
    return file.head.startswith(b"<!DOCTYPE html>") and b'<p class="kind">' in file.head


def _is_curves(file: _Existing) -> bool:
    if file.head.startswith(b"CAL"):
        return file.is_our_cgats
    first, *channels = file.csv_header
    return first == "INPUT" and 0 < len(channels) == len(find_layout(channels).device)


def _is_errors(file: _Existing) -> bool:
    with closing(file.tables()) as tables:
        return "TRAINED_ON" in next(tables).columns


def _is_chart(file: _Existing) -> bool:
    """Nothing but labels and tonals, to the last row."""
    if not file.is_our_cgats and file.csv_header[0] != "SAMPLE_ID":
        return False
    for table in file.tables():
        layout = table.layout
        is_ti1 = not table.conventions.has_readings  # Its XYZ and later tables guide printtarg.
        expected = len(layout.labels) + len(layout.device) + is_ti1 * len(layout.xyz)
        if not layout.device or len(table.columns) != expected:
            return False
        for block in table.blocks:
            block.numbers(layout.device)
        if is_ti1:
            break
    return True


def _agrees(block: Block, columns: tuple[str, ...], model: Predictor) -> bool:
    """Whether the colors in these rows are what the model gives for their tonals."""
    viewing = D50
    if _VIEWING.issubset(columns):
        illuminant = block.text(columns.index("ILLUMINANT"))[0]
        viewing = Viewing(illuminant, int(block.numbers([columns.index("OBSERVER")])[0, 0]))
    tonals = block.numbers([columns.index(channel) for channel in model.device.channels])
    prediction = model.predict(tonals, scale=model.device.scale, viewing=viewing)
    for quantity, rounding in _ROUNDING.items():
        if places := [at for at, name in enumerate(columns) if quantity_of(name) == quantity]:
            written = block.numbers(places) / (255 if quantity == "srgb" else 1)
            if abs(getattr(prediction, quantity).reshape(written.shape) - written).max() > rounding:
                return False
    return True


def _is_computed(file: _Existing, *, separations: bool) -> bool:
    """CSV cannot say that its colors were not measured, so the model has to bear that out."""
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
        ours = {"SAMPLE_ID", "SAMPLE_NAME", *file.model.device.channels, *computed, *_VIEWING}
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
    "report": _Kind(_not_ours("an HTML or JSON report"), _is_report),
    "curves": _Kind(_not_ours("a file of curves"), _is_curves),
    "errors": _Kind(_not_ours("a list of errors"), _is_errors),
    "chart": _Kind("is not a bare chart, and may hold readings", _is_chart),
    "predictions": _Kind(
        "does not hold this model's predictions, and may hold readings",
        lambda file: _is_computed(file, separations=False),
    ),
    "separations": _Kind(
        "does not hold this model's separations, and may hold readings",
        lambda file: _is_computed(file, separations=True),
    ),
}


def objection_to_replacing(path: Path, kind: str, model: Predictor | None) -> str | None:
    """Why an output of that kind should leave the file alone, if it should."""
    with path.open("rb") as stream:
        file = _Existing(path, stream.read(_HEAD_BYTES), model)
    with suppress(ValueError):  # What cannot be read is not known to be ours.
        if file.is_hdf5:
            with open_archive(path) as archive:
                if stored := archive.names("results"):
                    return f"holds stored results ({', '.join(stored)})"
        if _KINDS[kind].can_replace(file):
            return None
    return _KINDS[kind].objection
