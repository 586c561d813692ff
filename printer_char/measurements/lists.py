"""Reading a list as a stream: tonals, or any other columns of numbers."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

import numpy as np

from printer_char.arrays import Floats
from printer_char.errors import InputError
from printer_char.files import PathLike
from printer_char.formats.channels import without_unit
from printer_char.formats.sources import open_stream, read_tables
from printer_char.formats.table import Block, Table
from printer_char.measurements.channels import find_device, match_channels
from printer_char.measurements.patches import Device
from printer_char.measurements.sheets import declarations, scales

Notify = Callable[[str], None]

_MOST_HELD_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Rows:
    """A block of a list."""

    labels: dict[str, list[str]]  # By SAMPLE_ID and SAMPLE_NAME, as far as the list has them.
    values: Floats  # (rows, columns)
    block: Block  # Its `fault` makes an error that names a cell.

    def parts(self, size: int) -> Iterator[tuple[dict[str, list[str]], Floats]]:
        """The labels and values, in even parts of at most `size` rows."""
        count = math.ceil(len(self.values) / size)
        step = math.ceil(len(self.values) / count)
        for rows in (slice(start, start + step) for start in range(0, len(self.values), step)):
            yield {name: texts[rows] for name, texts in self.labels.items()}, self.values[rows]


@dataclass(frozen=True)
class OpenList:
    """A list whose header has been read. `table.layout` says what it holds."""

    table: Table
    is_typed: bool  # A person is at the other end.

    @property
    def has_header(self) -> bool:
        return bool(self.table.layout.known) or "" not in self.table.columns

    @property
    def labels(self) -> dict[str, int]:
        """The columns of SAMPLE_ID and SAMPLE_NAME, as far as there are any."""
        found = self.table.layout.labels
        return {label: found[label] for label in ("SAMPLE_ID", "SAMPLE_NAME") if label in found}

    def rows(self, columns: Sequence[int]) -> Iterator[Rows]:
        """Those columns as numbers. A block is whatever has arrived, so no row waits for more."""
        labels = self.labels
        for block in self.table.blocks:
            texts = {label: block.text(column) for label, column in labels.items()}
            yield Rows(texts, block.numbers(columns), block)


def _continued(first: Table, blocks: Iterator[Block], later: Iterator[Table]) -> Iterator[Block]:
    yield from blocks
    for table in () if first.conventions.has_variants else later:
        if table.columns != first.columns:
            raise InputError(f"{table.source} has other columns than {first.source}")
        yield from table.blocks


def _without_padding(table: Table, blocks: Iterator[Block]) -> Iterator[Block]:
    for block in blocks:
        ids = block.text(table.layout.labels["SAMPLE_ID"])
        if rows := [row for row, label in enumerate(ids) if label != table.conventions.padding_id]:
            yield block.take(rows)


@contextmanager
def open_list(
    path: PathLike, notify: Notify = lambda _: None, condition: str | None = None
) -> Iterator[OpenList]:
    """The rows of a file in any format, or of standard input for "-".

    Of a file with the same patches under several conditions, those under `condition` if it can.
    """
    with open_stream(path) as (stream, source), closing(read_tables(stream, source)) as tables:
        table = next(tables)
        if table.conventions.has_variants:
            variants = (
                t for t in (table, *tables) if declarations.of_table(t).condition == condition
            )
            table = next(variants, table)
        table.blocks = _continued(table, table.blocks, tables)
        if table.conventions.padding_id and "SAMPLE_ID" in table.layout.labels:
            table.blocks = _without_padding(table, table.blocks)
        yield OpenList(table, stream.isatty())
        for warning in table.warnings:
            notify(f"warning: {warning}")


def _tonal_columns(listed: OpenList, device: Device) -> tuple[list[int], float]:
    """The column of each of the device's channels, and the scale that the list declares, or 0."""
    table = listed.table
    wanted = " ".join(device.channels)
    if not listed.has_header:
        if (count := table.columns.count("")) != len(device.channels):
            raise InputError(
                f"{table.source} has no header and {count} values a row, "
                f"but the model has {len(device.channels)} channels: {wanted}"
            )
        return list(range(count)), table.conventions.ink_scale or 0
    layout = table.layout
    named = {without_unit(table.columns[column]) for column in layout.device}
    if named < set(device.channels) and named:
        missing = " ".join(name for name in device.channels if name not in named)
        raise InputError(
            f"{table.source} has no column {missing}; the model's channels are {wanted}"
        )
    found = find_device(table, layout.device)
    order = match_channels(device, found.device)
    if order is None:
        given = " ".join(found.device.channels or table.columns[:12])
        raise InputError(f"{table.source} has {given}, but the model's channels are {wanted}")
    return [found.columns[index] for index in order], found.device.scale


def _held_back(
    blocks: Iterator[Rows], listed: OpenList, scale: float, columns: list[int]
) -> Iterator[Rows]:
    """Argyll's users pipe 0-1 values by habit, so wait for a value that shows these are not."""
    held: list[Rows] = []
    count = 0
    for rows in blocks:
        highest = rows.values.max(axis=1)
        first = 0 if held else int((highest > 0).argmax())
        if not held and not highest.any():
            yield rows
            continue
        held.append(rows)
        settled = (highest[first : first + _MOST_HELD_ROWS - count] > 1).any()
        if settled or rows.block.in_percent(columns):
            yield from held
            yield from blocks
            return
        count += len(highest) - first
        if listed.is_typed or count >= _MOST_HELD_ROWS:
            break
    if held:
        raise InputError(
            f"{listed.table.source}: no value is above 1, but the scale is 0-{scale:g}; "
            f"add `scale=1` if they are fractions, or `scale={scale:g}` if they are not"
        )


def _as_tonals(blocks: Iterator[Rows], columns: list[int], scale: float) -> Iterator[Rows]:
    for rows in blocks:
        tonals = rows.values / scale
        if scale != 100 and rows.block.in_percent(columns):
            tonals = np.where(rows.block.percent_cells(columns), rows.values / 100, tonals)
        if tonals.min() < 0 or tonals.max() > 1:
            for row, index in np.argwhere(np.abs(tonals - 0.5) > 0.5 + scales.SLACK)[:1]:
                problem = f"is outside 0-{scale:g}; if the list has another scale, give `scale`"
                raise rows.block.fault(row, columns[index], problem)
            tonals = tonals.clip(0, 1)
        yield replace(rows, values=tonals)


def read_fractions(
    listed: OpenList, columns: list[int], stated: float | None, usual: float
) -> Iterator[Rows]:
    """Blocks of those columns on 0-1, from the scale that is `stated`, or else the `usual` one."""
    blocks = listed.rows(columns)
    if not stated and usual > 1:
        blocks = _held_back(blocks, listed, usual, columns)
    return _as_tonals(blocks, columns, stated or usual)


def read_tonals(
    listed: OpenList, device: Device, scale: float | None = None, notify: Notify = lambda _: None
) -> Iterator[Rows]:
    """Blocks of tonals on 0-1, in the order of the device's channels.

    The list is on the device's scale, unless it declares its own or `scale` is given.
    """
    scales.check_scale(scale)
    columns, declared = _tonal_columns(listed, device)
    stated = scale or declared
    if not listed.has_header:
        notify(f"no header: reading {' '.join(device.channels)} on 0-{stated or device.scale:g}")
    return read_fractions(listed, columns, stated, device.scale)
