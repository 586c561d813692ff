"""A table as an HDF5 group: `tonals`, and beside it a numeric dataset for each quantity."""

import itertools
import json
import posixpath
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import IO, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from printer_char.arrays import Floats
from printer_char.errors import InputError
from printer_char.files import PathLike, atomic_output
from printer_char.formats import hdf5, limits
from printer_char.formats.hdf5 import Archive, Blocks, Contents, Data, PlainFile
from printer_char.formats.labels import as_lines
from printer_char.formats.rows import Field

KIND = "table"
_BLOCK_ROWS = 8192
_LABELS = {"SAMPLE_ID": "ids", "SAMPLE_NAME": "names", "SAMPLE_LOC": "places"}
_TONAL_DECIMALS = 10  # So that 7 % is 7 again, after a division and a product.


class Quantity(NamedTuple):
    prefix: str  # Of its columns' names.
    units: str
    axis: str = ""  # Along which its columns lie, if it has several.


QUANTITIES = {
    "lab": Quantity("LAB_", "CIELAB", "Lab"),
    "xyz": Quantity("XYZ_", "Y = 100 for the perfect diffuser", "XYZ"),
    "srgb": Quantity("SRGB_", "0-255", "RGB"),
    "spectra": Quantity("SPECTRAL_NM", "reflectance factor", "wavelengths"),
    "alpha_error": Quantity("ALPHA_ERROR", "a difference of alpha"),
    "alpha": Quantity("ALPHA", "0 clear to 1 opaque"),
    "uncertainty": Quantity("UNCERTAINTY", "dE00"),
    "materials": Quantity("MATERIAL_", "share of the mixture", "material"),
    "de00": Quantity("DE00", "dE00"),
    "spectral_rmse": Quantity("SPECTRAL_RMSE", "reflectance factor"),
}


def quantity_of(column: str) -> str | None:
    return next((name for name, q in QUANTITIES.items() if column.startswith(q.prefix)), None)


def quantity_data(name: str, values: NDArray[Any] | Blocks, rows: str, **attributes: Any) -> Data:
    """Values of one of the `QUANTITIES`, whose first axis is called `rows`."""
    _, units, axis = QUANTITIES[name]
    return Data(values, units, (rows, axis)[: len(values.shape)], attributes)


def tonal_data(values: NDArray[Any] | Blocks, scale: float, *axes: str) -> Data:
    """Tonals on 0 to `scale`, whose last axis is the channels."""
    return Data(values, f"0-{scale:g}", (*axes, "channels"), {"full_scale": scale})


class _SpooledNumbers:
    def __init__(self, file: IO[bytes], columns: int) -> None:
        self._file = file
        self._row = (columns,) if columns > 1 else ()
        self._dtype: np.dtype[Any] = np.dtype(float)

    def write(self, values: Floats) -> None:
        if not self._file.tell():
            self._dtype = values.dtype
        self._file.write(np.ascontiguousarray(values, self._dtype).data)

    def _blocks(self) -> Iterator[NDArray[Any]]:
        self._file.seek(0)
        while block := self._file.read(_BLOCK_ROWS * np.dtype((self._dtype, self._row)).itemsize):
            yield np.frombuffer(block, self._dtype).reshape(-1, *self._row)

    def array(self, rows: int) -> Blocks:
        return Blocks((rows, *self._row), self._dtype, self._blocks())


class _SpooledLabels:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._longest = 0

    def write(self, labels: Sequence[str]) -> None:
        lines = as_lines(labels).encode()
        self._longest = max(self._longest, *map(len, lines.split(b"\n")))
        self._file.write(lines + b"\n")

    def _blocks(self, dtype: np.dtype[Any]) -> Iterator[NDArray[Any]]:
        self._file.seek(0)
        while lines := list(itertools.islice(self._file, _BLOCK_ROWS)):
            yield np.array([line[:-1] for line in lines], dtype)

    def array(self, rows: int) -> Blocks:
        dtype = hdf5.string_type(self._longest)
        return Blocks((rows,), dtype, self._blocks(dtype))


class TableSpool(ExitStack):
    """Rows that wait in temporary files, because a plain dataset's size is stated first.

    `labels` are among those of `_LABELS`. `about` holds what is true of all the rows, such
    as their illuminant.
    """

    def __init__(
        self,
        channels: Sequence[str],
        scale: float,
        fields: Sequence[Field],
        labels: Sequence[str] = (),
        about: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__()
        self.rows = 0
        self._channels = list(channels)
        self._scale = scale
        self._fields = {quantity_of(f.names[0]) or f.names[0].lower(): f for f in fields}
        self._about = dict(about or {})
        self._labels = {label: _SpooledLabels(self._temporary()) for label in labels}
        self._tonals = _SpooledNumbers(self._temporary(), len(channels))
        self._values = [_SpooledNumbers(self._temporary(), len(f.names)) for f in fields]

    def __enter__(self) -> Self:
        return self

    def _temporary(self) -> IO[bytes]:
        return self.enter_context(tempfile.TemporaryFile())

    def write(
        self, labels: Mapping[str, Sequence[str]], tonals: Floats, values: Sequence[Floats] = ()
    ) -> None:
        """The next rows: tonals (n, channels) on 0-1, and an array for each field."""
        if not len(tonals):
            return
        for label, spooled in self._labels.items():
            spooled.write(labels[label])
        self._tonals.write((tonals * self._scale).round(_TONAL_DECIMALS))
        for column, array in zip(self._values, values, strict=True):
            column.write(array)
        self.rows += len(tonals)

    def _field_contents(self, name: str, values: Blocks) -> Contents:
        columns = self._fields[name].names
        if name not in QUANTITIES:
            return {name: Data(values, attributes={"columns": columns})}
        contents = {name: quantity_data(name, values, "rows", columns=columns, **self._about)}
        if name == "spectra":
            nm = [float(column.removeprefix(QUANTITIES[name].prefix)) for column in columns]
            contents["wavelengths"] = Data(nm, "nm")
        return contents

    def contents(self) -> Contents:
        """The group's datasets, to be written once."""
        tonals = self._tonals.array(self.rows)._replace(shape=(self.rows, len(self._channels)))
        columns = (block.reshape(len(block), -1) for block in tonals.blocks)
        fields = {name: vars(field) for name, field in self._fields.items()}
        contents = {
            "tonals": tonal_data(tonals._replace(blocks=columns), self._scale, "rows"),
            "channels": Data(self._channels),
            "description": Data(json.dumps({"fields": fields, "about": self._about})),
        }
        for label, spooled in self._labels.items():
            contents[_LABELS[label]] = Data(spooled.array(self.rows), axes=("rows",))
        for name, column in zip(self._fields, self._values, strict=True):
            contents |= self._field_contents(name, column.array(self.rows))
        return contents

    def save(self, output: PathLike) -> None:
        """Write a file with the table at its root."""
        with atomic_output(output) as scratch:
            hdf5.write_archive(scratch, KIND, self.contents())


class StoredTable:
    """A group that holds `tonals`. In a file that we did not write, all else is optional."""

    def __init__(self, file: PlainFile, group: str = "") -> None:
        self._file = file
        self._group = group
        self.fields: list[Field] = []
        self.about: dict[str, str] = {}
        self._tonals = self._dataset("tonals")
        self._check_tonals()
        self.channels = self._channels()
        self.scale = self._scale()  # 0 if the file states none.
        self._labels = {
            label: self._column(name) for label, name in _LABELS.items() if self._has(name)
        }
        self.labels = list(self._labels)
        self._values = [self._tonals]
        if isinstance(file, Archive) and group != "patches":
            self._read_description(file)

    @property
    def columns(self) -> tuple[str, ...]:
        """The channels, "" each if the file names none, and then the fields' columns."""
        return (*self.channels, *(name for field in self.fields for name in field.names))

    def _has(self, name: str) -> bool:
        return posixpath.join(self._group, name) in self._file

    def _dataset(self, name: str) -> Any:
        path = posixpath.join(self._group, name)
        if isinstance(self._file, Archive):
            self._file.verify(path)
        return self._file.dataset(path)

    def _fault(self, problem: str) -> InputError:
        return InputError(f"{self._file.name}: {problem}")

    def _check_tonals(self) -> None:
        shape = self._tonals.shape
        if self._tonals.dtype.kind not in "fiu" or len(shape) != 2 or not shape[1]:
            raise self._fault(f"tonals must be numbers of shape (rows, channels), not {shape}")
        if shape[1] > limits.CHANNELS:
            raise self._fault(f"tonals has {shape[1]} channels and {shape[0]} rows; transpose it")

    def _channels(self) -> tuple[str, ...]:
        count = int(self._tonals.shape[1])
        if not self._has("channels"):
            return ("",) * count
        names = self._dataset("channels")
        if names.size != count:
            raise self._fault(f"channels has {names.size} names, but tonals has {count} columns")
        return tuple(hdf5.decoded(self._file.read(names)))

    def _scale(self) -> float:
        stated = self._file.attribute(self._tonals, "full_scale")
        if stated is None:
            return 0
        scale = np.asarray(stated)
        if scale.size != 1 or scale.dtype.kind not in "fiu" or not 0 < scale.item() < np.inf:
            raise self._fault(f"the full_scale of tonals is {stated!r}, not a number above 0")
        return float(scale.item())

    def _column(self, name: str, width: int = 1) -> Any:
        dataset = self._dataset(name)
        rows = len(self._tonals)
        if dataset.shape[:1] != (rows,) or dataset.size != rows * width:
            raise self._fault(f"{name} has the shape {dataset.shape}, but tonals has {rows} rows")
        return dataset

    def _read_description(self, archive: Archive) -> None:
        with archive.decoding(posixpath.join(self._group, "description")) as description:
            self.about = dict(description["about"])
            fields = {
                name: Field(**field | {"names": tuple(field["names"])})
                for name, field in description["fields"].items()
            }
        self.fields = list(fields.values())
        self._values += [self._column(name, len(field.names)) for name, field in fields.items()]

    def parts(self) -> Iterator[tuple[dict[str, list[str]], list[Floats]]]:
        """Blocks of rows: their labels, and the tonals and each field as they are stored."""
        for start in range(0, len(self._tonals), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            labels = {
                label: hdf5.decoded(self._file.read(dataset, rows))
                for label, dataset in self._labels.items()
            }
            yield labels, [self._file.read(dataset, rows) for dataset in self._values]

    def blocks(self) -> Iterator[tuple[dict[str, list[str]], Floats]]:
        """Blocks of rows: their labels, and (rows, columns) values."""
        for labels, arrays in self.parts():
            yield labels, np.column_stack(arrays).astype(float)


def _group_with_tonals(archive: Archive) -> str:
    """The root, a bundle's one stored table, or else the measured patches."""
    stored = [name for name in archive.names("results") if f"results/{name}/tonals" in archive]
    if len(stored) > 1:
        raise InputError(
            f"{archive.name} holds several lists ({', '.join(stored)}); "
            f"pipe one from: printer-char info {archive.name} --export NAME"
        )
    if stored:
        return f"results/{stored[0]}"
    return "patches" if "patches/tonals" in archive else ""


@contextmanager
def open_stored_table(stream: IO[bytes], source: str) -> Iterator[StoredTable]:
    """The table in an HDF5 file, which may be a user's own."""
    if not stream.seekable():
        raise InputError(f"{source} is HDF5, which cannot be read from a pipe; name the file")
    with hdf5.open_plain(stream, source) as file:
        if file.is_ours:
            archive = file.as_archive()
            yield StoredTable(archive, _group_with_tonals(archive))
        elif "tonals" in file:
            yield StoredTable(file)
        else:
            raise InputError(f"{source} has no dataset named tonals")
