"""What a format must offer to stand in the catalog."""

import functools
import io
import itertools
import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import IO, Any, TypeAlias, TypeGuard

from printer_char.arrays import Floats
from printer_char.files import PathLike, atomic_output
from printer_char.formats import limits
from printer_char.formats.fields import KINDS, Kind, TableSpec
from printer_char.formats.table import Table
from printer_char.formats.text.lines import CHUNK_BYTES, Lines

HEAD_BYTES = 1 << 20
_BLOCK_ROWS = 4096

Destination: TypeAlias = PathLike | IO[bytes] | None  # None and "-" are standard output.


def read_whole(stream: io.BufferedIOBase, source: str, head: bytes = b"") -> bytes:
    """`head`, which has been read already, and the rest of the stream."""
    if stream.seekable():
        start = stream.tell()
        limits.check(stream.seek(0, io.SEEK_END), limits.FILE_BYTES, "bytes", source)
        stream.seek(start)
    whole = io.BytesIO()
    for chunk in itertools.chain([head], iter(lambda: stream.read(HEAD_BYTES), b"")):
        whole.write(chunk)
        limits.check(whole.tell(), limits.FILE_BYTES, "bytes", source)
    return whole.getvalue()


class Content:
    """A stream whose first bytes can be looked at. Read it either `whole` or by `lines`."""

    def __init__(self, stream: io.BufferedIOBase, source: str) -> None:
        self.stream = stream
        self.source = source
        self.head = stream.read1(HEAD_BYTES)

    def whole(self) -> bytes:
        return read_whole(self.stream, self.source, self.head)

    @functools.cached_property
    def lines(self) -> Lines:
        rest = iter(lambda: self.stream.read1(CHUNK_BYTES), b"")
        return Lines(itertools.chain([self.head], rest), self.source)


@dataclass(frozen=True, eq=False)
class Part:
    """Some rows to write, as their `TableSpec` describes them."""

    labels: Mapping[str, Sequence[str]]
    tonals: Floats  # (rows, channels) on 0-1.
    values: Sequence[Floats]  # An array for each field.
    first: int  # How many rows came before.


class TableWriter(ABC):
    """`write` takes a block of rows. It is `encode`, which any thread may run, and then `emit`."""

    rows = 0

    @abstractmethod
    def encode(self, part: Part) -> Any: ...

    @abstractmethod
    def _send(self, encoded: Any) -> None: ...

    def emit(self, encoded: Any, count: int) -> None:
        """Send `count` encoded rows on their way."""
        self._send(encoded)
        self.rows += count

    def write(
        self, labels: Mapping[str, Sequence[str]], tonals: Floats, values: Sequence[Floats] = ()
    ) -> None:
        for start in range(0, len(tonals), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            texts = {label: column[rows] for label, column in labels.items()}
            part = Part(texts, tonals[rows], [array[rows] for array in values], self.rows)
            self.emit(self.encode(part), len(part.tonals))


def is_file(output: Destination) -> TypeGuard[PathLike]:
    return isinstance(output, str | os.PathLike) and str(output) != "-"


@contextmanager
def open_destination(output: Destination) -> Iterator[IO[bytes]]:
    """A file that appears whole or not at all, a binary stream, or standard output."""
    if is_file(output):
        with atomic_output(output) as scratch, scratch.open("wb") as stream:
            yield stream
    elif output is None or isinstance(output, str | os.PathLike):
        yield sys.stdout.buffer
    else:
        yield output


@dataclass(frozen=True)
class Format:
    """A row of the catalog. What the format fixes goes with its tables, as their `conventions`."""

    name: str
    recognizes: Callable[[Content], bool] = lambda _: False
    read: Callable[[Content], Iterable[Table]] = lambda _: ()
    write: Callable[[TableSpec, Destination], AbstractContextManager[TableWriter]] | None = None
    endings: tuple[str, ...] = ()  # Those that choose it for an output.
    holds: tuple[Kind, ...] = KINDS
    needs_color: bool = False  # Its readers want Lab or XYZ, even beside spectra.


def read_as_first_of(formats: Iterable[Format], content: Content) -> Iterable[Table]:
    """The tables of `content`, in the first of the formats that recognizes it."""
    return next((format.read(content) for format in formats if format.recognizes(content)), ())
