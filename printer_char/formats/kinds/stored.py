"""HDF5: our own tables of predictions, or any file with a dataset named `tonals`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from printer_char.errors import InputError
from printer_char.formats.fields import TableSpec
from printer_char.formats.format import Content, Destination, Format, Part, TableWriter, is_file
from printer_char.formats.table import Block, Column, Conventions, Table

if TYPE_CHECKING:
    from printer_char.formats.hdf5_table import StoredTable, TableSpool

SIGNATURE = b"\x89HDF"
_KEYWORDS = {
    "illuminant": "ILLUMINANT",
    "observer": "OBSERVER",
    "condition": "MEASUREMENT_CONDITION",
    "calibration": "DEVCALSTD",
}


class SpoolWriter(TableWriter):
    """Gathers rows in `spool`, for a file of their own or for a bundle."""

    def __init__(self, spool: "TableSpool") -> None:
        self.spool = spool

    def encode(self, part: Part) -> Part:
        return part

    def _send(self, encoded: Part) -> None:
        self.spool.write(encoded.labels, encoded.tonals, encoded.values)


@contextmanager
def spooled(spec: TableSpec) -> Iterator[SpoolWriter]:
    from printer_char.formats.hdf5_table import TableSpool

    viewing = spec.viewing
    stated = viewing.illuminant, str(viewing.observer), spec.condition, spec.calibration
    about = {name: value for name, value in zip(_KEYWORDS, stated, strict=True) if value}
    device = spec.device
    with TableSpool(device.channels, device.scale, spec.fields, spec.labels, about) as spool:
        yield SpoolWriter(spool)


@contextmanager
def _write(spec: TableSpec, output: Destination) -> Iterator[TableWriter]:
    if not is_file(output):
        raise InputError("HDF5 cannot go to standard output; give `output` a file name")
    with spooled(spec) as writer:
        yield writer
        writer.spool.save(output)


def _blocks(table: Table, stored: "StoredTable") -> Iterator[Block]:
    first = 1
    for texts, values in stored.blocks():
        columns: list[Column] = [*values.T, *(texts[label] for label in stored.labels)]
        yield Block(table, columns, range(first, first + len(values)))
        first += len(values)


def _read(content: Content) -> Iterator[Table]:
    from printer_char.formats.hdf5_table import open_stored_table

    with open_stored_table(content.stream, content.source) as stored:  # type: ignore[arg-type]
        scale = stored.scale or None
        table = Table(
            content.source,
            (*stored.columns, *stored.labels),
            [(keyword, stored.about.get(name, "")) for name, keyword in _KEYWORDS.items()],
            Conventions(ink_scale=scale, rgb_scale=scale, spectrum_scale=1, xyz_scale=100),
            row_name="row",
            unescape=str,
        )
        table.blocks = _blocks(table, stored)
        yield table


HDF5 = Format(
    "hdf5", lambda content: content.head.startswith(SIGNATURE), _read, _write, (".h5", ".hdf5")
)
