"""Writing a table as text, block by block, in constant memory."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, NamedTuple

from printer_char.arrays import Floats
from printer_char.colorimetry.weights import D50
from printer_char.formats import rows
from printer_char.formats.fields import TableSpec
from printer_char.formats.format import Destination, Part, TableWriter, open_destination
from printer_char.formats.rows import Field


class Written(NamedTuple):
    """A field, and where its content comes from."""

    field: Field
    content: Callable[[Part], Floats | Sequence[str]]


def _label(name: str) -> Written:
    return Written(Field((name,)), lambda part: part.labels[name])


def _row_numbers(part: Part) -> list[str]:
    return list(map(str, range(part.first + 1, part.first + len(part.tonals) + 1)))


def label_columns(spec: TableSpec, *, needs_id: bool = False) -> list[Written]:
    numbered = needs_id and "SAMPLE_ID" not in spec.labels
    return [Written(Field(("SAMPLE_ID",)), _row_numbers)] * numbered + list(
        map(_label, spec.labels)
    )


def tonal_columns(names: tuple[str, ...], scale: float, *, trimmed: bool) -> Written:
    decimals = 6 if scale <= 10 else 4 if scale <= 1000 else 3  # About a millionth of the scale.
    return Written(Field(names, decimals, trimmed), lambda part: part.tonals * scale)


def value_columns(spec: TableSpec) -> list[Written]:
    def column(index: int) -> Written:
        return Written(spec.fields[index], lambda part: part.values[index])

    return list(map(column, range(len(spec.fields))))


def _constant(name: str, text: str) -> Written:
    return Written(Field((name,)), lambda part: [text] * len(part.tonals))


def _declaring_columns(spec: TableSpec) -> list[Written]:
    """What a table with no keywords must say in each row."""
    declared: dict[str, str | None] = {}
    if spec.kind == "measurements":
        declared |= {"CONDITION": spec.condition, "CALIBRATION": spec.calibration}
    if spec.viewing != D50:
        declared |= {"ILLUMINANT": spec.viewing.illuminant, "OBSERVER": str(spec.viewing.observer)}
    return [_constant(name, text) for name, text in declared.items() if text]


class _TextWriter(TableWriter):
    def __init__(
        self, stream: IO[bytes], syntax: rows.Syntax, columns: Sequence[Written], header: bool
    ) -> None:
        self._stream = stream
        self._syntax = syntax
        self._columns = columns
        self.fields = [column.field for column in columns]
        self._header = rows.header_row(syntax, self.fields) if header else b""

    def encode(self, part: Part) -> bytes:
        contents = [column.content(part) for column in self._columns]
        return rows.encode_rows(self._syntax, self.fields, contents)

    def _send(self, encoded: bytes) -> None:
        if not self.rows:  # The header waits, so that a list that is refused leaves no output.
            self._stream.write(self._header)
        self._stream.write(encoded)
        self._stream.flush()


@contextmanager
def write_plain(syntax: rows.Syntax, spec: TableSpec, output: Destination) -> Iterator[TableWriter]:
    """A header and then each row as it comes, with the device's own names and scale."""
    columns = [
        *label_columns(spec),
        tonal_columns(spec.device.channels, spec.device.scale, trimmed=True),
        *value_columns(spec),
        *_declaring_columns(spec),
    ]
    with open_destination(output) as stream:
        writer = _TextWriter(stream, syntax, columns, header=True)
        yield writer
        if not writer.rows:
            writer.emit(b"", 0)


@contextmanager
def write_counted(
    output: Destination,
    identifier: str,
    keywords: dict[str, str],
    columns: Sequence[Written],
    later_tables: bytes = b"",
) -> Iterator[TableWriter]:
    """CGATS states its row count first, so its rows wait in a temporary file until the end."""
    with open_destination(output) as stream, tempfile.TemporaryFile() as spool:
        writer = _TextWriter(spool, rows.CGATS, columns, header=False)
        yield writer
        stream.write(rows.cgats_head(identifier, keywords, writer.fields, writer.rows))
        spool.seek(0)
        shutil.copyfileobj(spool, stream)
        stream.write(rows.CGATS_END + later_tables)
        stream.flush()
