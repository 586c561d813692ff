"""Opening a file or a stream as tables. The content tells the format, never the name."""

import io
import sys
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import cast

from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.formats import limits
from printer_char.formats.catalog import FORMATS
from printer_char.formats.format import Content, read_as_first_of
from printer_char.formats.table import Table
from printer_char.formats.text.lines import CHUNK_BYTES

STANDARD_INPUT = "-"


def read_tables(stream: io.BufferedIOBase, source: str) -> Generator[Table, None, None]:
    """At least one table. Text is read only as it is asked for, so finish each before the next."""
    content = Content(stream, source)
    if not content.head:
        raise InputError(f"{source} is empty")
    count = 0
    for count, table in enumerate(read_as_first_of(FORMATS, content), 1):
        limits.check(count, limits.TABLES, "tables", source)
        yield table
    if not count:
        raise InputError(f"{source} holds no table: no line names known columns or has numbers")


def _widen_pipe() -> None:
    """A read takes only what a pipe holds, and small blocks are slow to predict."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # It need not be a pipe.
            fcntl.fcntl(0, fcntl.F_SETPIPE_SZ, CHUNK_BYTES)


@contextmanager
def open_stream(path: PathLike) -> Iterator[tuple[io.BufferedIOBase, str]]:
    """A file, or standard input for "-", and its name for messages."""
    if str(path) == STANDARD_INPUT:
        _widen_pipe()
        yield cast(io.BufferedIOBase, sys.stdin.buffer), "standard input"
        return
    with ExitStack() as stack:
        try:
            stream = stack.enter_context(Path(path).open("rb"))
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from error
        yield stream, str(path)
