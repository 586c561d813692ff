"""Plain HDF5 files of named datasets, checksummed, and safe to open when a stranger wrote them.

The dataset `manifest` is JSON: the kind of file, its format version and each dataset's SHA-256.
It is an array of bytes in every version, so that any release can tell a newer file from a damaged
one. Metadata has HDF5's own checksums. Strings have a fixed length, because those of variable
length lie in a heap that no checksum covers.
"""

import hashlib
import json
import math
import posixpath
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, NamedTuple

import h5py
import numpy as np
from numpy.typing import ArrayLike, NDArray

from printer_char.errors import InputError
from printer_char.files import PathLike

FORMAT_VERSION = 2
BLOCK_BYTES = 1 << 22
_LIBRARY_FORMAT = ("v110", "v110")  # The oldest that checksums all metadata.
SIGNATURE = b"\x89HDF"
# What h5py makes of the library's complaints about a file.
_UNREADABLE = (OSError, RuntimeError, LookupError, TypeError, ValueError, OverflowError)


class Blocks(NamedTuple):
    """An array of any size, as it comes along its first axis."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    blocks: Iterable[NDArray[Any]]


@dataclass(frozen=True)
class Data:
    """A dataset to write: numbers, a text or a list of texts.

    An axis that bears the name of a dataset in the same group gets that as its dimension scale.
    """

    values: ArrayLike | Blocks
    units: str = ""
    axes: tuple[str, ...] = ()
    attributes: Mapping[str, Any] = field(default_factory=dict)


Contents = dict[str, Data]


def under(group: str, contents: Contents) -> Contents:
    return {f"{group}/{name}": data for name, data in contents.items()}


def string_type(length: int) -> np.dtype[Any]:
    """Of UTF-8 strings of up to `length` bytes."""
    dtype: np.dtype[Any] = h5py.string_dtype("utf-8", max(length, 1))
    return dtype


def _storable(values: ArrayLike) -> NDArray[Any]:
    array = np.asarray(values)
    if array.dtype.kind == "U":
        encoded = np.asarray(np.strings.encode(array, "utf-8", "replace"))
        return encoded.astype(string_type(encoded.itemsize))
    return array.astype(np.int8) if array.dtype == bool else array  # MATLAB reads no booleans.


def _digest(blocks: Iterable[NDArray[Any]]) -> str:
    digest = hashlib.sha256()
    for block in blocks:
        digest.update(block.tobytes())
    return digest.hexdigest()


def _filling(dataset: h5py.Dataset, blocks: Iterable[NDArray[Any]]) -> Iterator[NDArray[Any]]:
    start = 0
    for block in blocks:
        dataset[start : start + len(block)] = block
        start += len(block)
        yield block


def _put(file: h5py.File, name: str, values: ArrayLike | Blocks) -> str:
    """Write a dataset, and give its checksum."""
    if isinstance(values, Blocks):
        dataset = file.create_dataset(name, values.shape, values.dtype)
        return _digest(_filling(dataset, values.blocks))
    array = _storable(values)
    file.create_dataset(name, data=array)
    return _digest([array])


def _label(file: h5py.File, name: str, contents: Contents) -> None:
    dataset = file[name]
    data = contents[name]
    dataset.attrs.update(data.attributes)
    if data.units:
        dataset.attrs["units"] = data.units
    for dimension, axis in zip(dataset.dims, data.axes, strict=bool(data.axes)):
        dimension.label = axis
        scale = posixpath.join(posixpath.dirname(name), axis)
        if scale in contents and scale != name:
            file[scale].make_scale(axis)
            dimension.attach_scale(file[scale])


def _add(file: h5py.File, kind: str, contents: Contents, checksums: dict[str, str]) -> None:
    """Write `contents`, and a manifest of them and of what `checksums` lists."""
    checksums = checksums | {name: _put(file, name, data.values) for name, data in contents.items()}
    for name in contents:
        _label(file, name, contents)
    identity = {"kind": kind, "format_version": FORMAT_VERSION}
    manifest = np.frombuffer(json.dumps(identity | {"sha256": checksums}).encode(), np.uint8)
    file.attrs.update(identity, manifest_sha256=np.bytes_(_put(file, "manifest", manifest)))


@contextmanager
def _writing(path: Path, mode: str) -> Iterator[h5py.File]:
    # Through a Python file a full disk is an OSError; HDF5's own driver can crash on one.
    with path.open(f"{mode[0]}+b") as raw, h5py.File(raw, mode, libver=_LIBRARY_FORMAT) as file:
        yield file


def write_archive(path: Path, kind: str, contents: Contents) -> None:
    with _writing(path, "w") as file:
        _add(file, kind, contents, {})


def copy_with_group(source: "Archive", target: Path, group: str, contents: Contents) -> None:
    """Copy an archive of the present version, adding or replacing one group."""
    assert source.version == FORMAT_VERSION, "an older one must be converted"
    shutil.copyfile(source.name, target)
    others = {n: sha for n, sha in source.checksums.items() if not n.startswith(f"{group}/")}
    with _writing(target, "r+") as file:
        del file["manifest"]
        if group in file:
            del file[group]
        _add(file, source.kind, under(group, contents), others)


class PlainFile:
    """An open HDF5 file of any origin. Only what lies in the file itself is read."""

    def __init__(self, file: h5py.File, name: str) -> None:
        self.name = name
        self._file = file

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """For calls to h5py alone, so that no fault of ours passes for damage."""
        try:
            yield
        except _UNREADABLE as error:
            raise InputError(f"{self.name} is cut off or corrupted ({error})") from error

    def _find(self, name: str) -> h5py.Dataset | h5py.Group | None:
        """None for a link too, which h5py would follow to other files."""
        node = self._file
        with self._reading():
            for part in name.split("/"):
                link = node.get(part, getlink=True) if isinstance(node, h5py.Group) else None
                if not isinstance(link, h5py.HardLink):
                    return None
                node = node[part]
        return node

    def __contains__(self, name: str) -> bool:
        return self._find(name) is not None

    def _is_plain(self, dataset: h5py.Dataset) -> bool:
        if dataset.is_virtual or dataset.external or dataset.shape is None:
            return False
        if math.prod(dataset.chunks or ()) * dataset.dtype.itemsize > 64 * BLOCK_BYTES:
            return False  # A compressed chunk is unpacked whole.
        return dataset.dtype.kind in "fiu" or h5py.check_string_dtype(dataset.dtype) is not None

    def dataset(self, name: str) -> h5py.Dataset:
        node = self._find(name)
        if node is None:
            raise InputError(f"{self.name} is refused: {name} is missing or is a link")
        with self._reading():
            is_plain = isinstance(node, h5py.Dataset) and self._is_plain(node)
        if not is_plain:
            raise InputError(f"{self.name} is refused: {name} is not a plain array in the file")
        return node

    def attribute(self, node: h5py.HLObject, name: str) -> Any:
        with self._reading():
            return node.attrs.get(name)

    def read(self, dataset: h5py.Dataset, part: Any = ...) -> NDArray[Any]:
        with self._reading():
            return np.asarray(dataset[part])

    @property
    def is_ours(self) -> bool:
        return self.attribute(self._file, "manifest_sha256") is not None

    def as_archive(self) -> "Archive":
        return Archive(self._file, self.name)


class Archive(PlainFile):
    """An open file that printer-char wrote. Each dataset is checked as it is read."""

    def __init__(self, file: h5py.File, name: str) -> None:
        super().__init__(file, name)
        if not self.is_ours:
            raise InputError(f"{name} is an HDF5 file that printer-char did not write")
        self._size = file.id.get_filesize()
        self.checksums = {"manifest": np.bytes_(self.attribute(file, "manifest_sha256")).decode()}
        with self.decoding("manifest") as manifest:
            self.version = int(manifest["format_version"])
            self.kind = str(manifest["kind"])
            self.checksums = dict(manifest["sha256"])
        if self.version > FORMAT_VERSION:
            raise InputError(
                f"{name} has format version {self.version}, and this printer-char "
                f"reads up to {FORMAT_VERSION}; upgrade printer-char"
            )

    def __contains__(self, name: str) -> bool:
        return name in self.checksums

    def names(self, group: str) -> list[str]:
        """Of the datasets and groups in a group."""
        inside = (n.removeprefix(f"{group}/") for n in self.checksums if n.startswith(f"{group}/"))
        return list(dict.fromkeys(name.partition("/")[0] for name in inside))

    def _is_plain(self, dataset: h5py.Dataset) -> bool:
        uncompressed = not dataset.chunks and dataset.nbytes <= self._size
        return super()._is_plain(dataset) and uncompressed and dataset.dtype.kind != "O"

    def _blocks(self, name: str) -> Iterator[NDArray[Any]]:
        dataset = self.dataset(name)
        if dataset.nbytes <= BLOCK_BYTES or not dataset.shape:
            yield self.read(dataset)
            return
        rows = max(1, BLOCK_BYTES * len(dataset) // dataset.nbytes)
        for start in range(0, len(dataset), rows):
            yield self.read(dataset, slice(start, start + rows))

    def _verify(self, name: str, blocks: Iterable[NDArray[Any]]) -> None:
        if _digest(blocks) != self.checksums.get(name):
            raise InputError(
                f"{self.name} was changed or is corrupted: {name} does not match its checksum"
            )

    def verify(self, name: str) -> None:
        """Check a dataset of any size."""
        self._verify(name, self._blocks(name))

    def array(self, name: str) -> NDArray[Any]:
        array = self.read(self.dataset(name))
        self._verify(name, [array])
        return array

    def stream(self, name: str) -> Iterator[bytes]:
        """A string, or an array of bytes of any size. It is checked before any of it is given."""
        self.verify(name)
        return (block.tobytes() for block in self._blocks(name))

    @contextmanager
    def decoding(self, name: str) -> Iterator[Any]:
        """A dataset of JSON. The block only takes it apart, so what fails there is the file's."""
        text = self.array(name).tobytes()
        try:
            yield json.loads(text)
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
            raise InputError(f"{self.name} has a malformed {name} ({error!r})") from error


def decoded(strings: NDArray[Any]) -> list[str]:
    """The texts of a dataset of strings. Numbers, such as IDs, become their digits."""
    cells = strings.reshape(-1).tolist()
    return [c.decode(errors="replace") if isinstance(c, bytes) else str(c) for c in cells]


def _why_unopened(stream: IO[bytes], error: Exception) -> str:
    stream.seek(0)
    if stream.read(len(SIGNATURE)) != SIGNATURE:
        return "is not a printer-char file"
    return f"is cut off or corrupted ({error})"


@contextmanager
def open_plain(stream: IO[bytes], name: str) -> Iterator[PlainFile]:
    """HDF5 locks no stream, so it does not matter who else has the file open."""
    try:
        file = h5py.File(stream, "r")
    except _UNREADABLE as error:
        raise InputError(f"{name} {_why_unopened(stream, error)}") from error
    with file:
        yield PlainFile(file, name)


@contextmanager
def open_archive(path: PathLike) -> Iterator[Archive]:
    if not Path(path).is_file():
        raise InputError(f"{path}: no such file")
    with Path(path).open("rb") as stream, open_plain(stream, str(path)) as file:
        yield file.as_archive()
