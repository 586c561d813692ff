"""What every format is read into: named columns, and a stream of blocks of cells."""

import functools
import itertools
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from printer_char.arrays import Bools, Floats
from printer_char.errors import InputError
from printer_char.formats import labels, limits
from printer_char.formats.channels import unit_of
from printer_char.formats.columns import Layout, find_layout

Keywords = list[tuple[str, str]]
Row = tuple[int, list[str]]  # A line number, and the cells there.
Column = list[str] | Floats  # Numbers, where the reader has parsed them already.

_BLOCK_CELLS = 1 << 15
_LARGEST = 1e30  # Beyond it a number overflows in single precision.
_NUMBER = re.compile(r"[-+−]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)?\s?%?")
_RANGE = re.compile(r"0(?:\.0*)? ?(?:[-–…]|\.{2,3}|to) ?([1-9]\d*)(?:\.0*)? ?%?")
_NAMED_SCALES = {"%": 100, "percent": 100, "pct": 100, "8bit": 255, "16bit": 65535}
_MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def scale_of_unit(unit: str) -> float | None:
    """The full value that a unit such as %, 0-255 or 8 bit stands for."""
    if stated := _RANGE.fullmatch(unit):
        return float(stated[1])
    return _NAMED_SCALES.get(re.sub(r"[\s-]|^in ", "", unit.lower()))


def keyword(keywords: Keywords, *names: str) -> str:
    """The values of those keywords, joined by spaces."""
    return " ".join(value for name in names for key, value in keywords if key == name)


def shown(text: str) -> str:
    """A cell, short enough for a message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


def parse_numbers(cells: list[str]) -> Floats:
    """Numbers as they are written in any locale, and NaN for the other cells."""
    text = "\0".join(cells)
    if "," in text or "%" in text or "−" in text or "_" in text:
        text = re.sub(r"%\s*(?=\0|$)", "", text) if "%" in text else text
        text = text.replace("_", "?")  # float() would take 1_0 for 10.
        respelled = text.replace(",", ".").replace("−", "-").split("\0")
        cells = respelled if len(respelled) == len(cells) else cells
    try:
        return np.array(cells, dtype=np.float64)
    except ValueError:
        return np.array([_number_or_nan(cell) for cell in cells])


def _number_or_nan(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan


@dataclass(frozen=True)
class Block:
    """Some rows of a table."""

    table: "Table"
    columns: Sequence[Column]
    lines: Sequence[int]

    def __len__(self) -> int:
        return len(self.lines)

    def cell(self, row: int, column: int) -> str:
        cell = self.columns[column][row]
        return cell.strip() if isinstance(cell, str) else f"{cell:.12g}"

    def fault(self, row: int, column: int, problem: str) -> InputError:
        place = self.table.place(self.lines[row], column)
        return InputError(f"{place}: {shown(self.cell(row, column))} {problem}")

    def take(self, rows: Sequence[int]) -> "Block":
        columns = [
            [cells[row] for row in rows] if isinstance(cells, list) else cells[rows]
            for cells in self.columns
        ]
        return Block(self.table, columns, [self.lines[row] for row in rows])

    def text(self, column: int) -> list[str]:
        cells = self.columns[column]
        if not isinstance(cells, list):
            return [self.cell(row, column) for row in range(len(self))]
        lines = self.table.unescape(labels.as_lines(cells))
        limits.check(
            max(map(len, cells)),
            limits.LABEL_CHARACTERS,
            f"characters in a cell of {self.table.columns[column]}",
            f"{self.table.place(self.lines[0])} or below",
        )
        return list(map(str.strip, lines.split("\n")))

    def numbers(self, columns: Sequence[int], *, optional: bool = False) -> Floats:
        """(rows, columns) finite values. If `optional`, a cell may be left empty, and is NaN."""
        values = np.empty((len(self), len(columns)))
        for index, column in enumerate(columns):
            cells = self.columns[column]
            values[:, index] = parse_numbers(cells) if isinstance(cells, list) else cells
        for row, index in np.argwhere(~(np.abs(values) < _LARGEST)):
            if not (optional and self.cell(row, columns[index]).lower() in _MISSING):
                raise self.fault(row, columns[index], "is not a number")
        return values

    def in_percent(self, columns: Sequence[int]) -> bool:
        """Whether any of the columns' cells carries a percent sign."""
        chosen = (self.columns[column] for column in columns)
        return any(isinstance(cells, list) and "%" in "".join(cells) for cells in chosen)

    def percent_cells(self, columns: Sequence[int]) -> Bools:
        """(rows, columns) true where the cell carries a percent sign."""
        return np.array([["%" in cell for cell in self.text(column)] for column in columns]).T


@dataclass(frozen=True)
class Conventions:
    """What a format fixes. A scale is the value of a full channel, or of the perfect diffuser."""

    ink_scale: float | None = None
    rgb_scale: float | None = None
    spectrum_scale: float | None = None
    xyz_scale: float | None = None
    has_readings: bool = True  # If not, its colors are only estimates.
    padding_id: str | None = None  # The sample ID of rows that only fill up a page.
    has_variants: bool = False  # Later tables are the same patches under other conditions.


@dataclass(eq=False)
class Table:
    """A table that can be read once. A list with no header has columns named ""."""

    source: str
    columns: tuple[str, ...]
    keywords: Keywords = field(default_factory=list)
    conventions: Conventions = Conventions()
    units: tuple[str, ...] = ()  # One a column: from a row of units, or else from its name.
    row_name: str = "line"
    unescape: Callable[[str], str] = labels.unguard  # Takes a label a line.
    blocks: Iterator[Block] = field(default_factory=lambda: iter(()))
    places: list[str] | None = None  # Where its rows lie on the sheet, if no column says.
    # Both are complete once the blocks have been read.
    decisions: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        limits.check(len(self.columns), limits.COLUMNS, "columns", self.source)
        self.columns = tuple(labels.printable(name).strip() for name in self.columns)
        below = itertools.chain(self.units, itertools.repeat(""))
        self.units = tuple(next(below).strip("()[] ") or unit_of(name) for name in self.columns)

    @functools.cached_property
    def layout(self) -> Layout:
        return find_layout(self.columns)

    @functools.cached_property
    def number_columns(self) -> frozenset[int]:
        """The columns that must hold numbers: all of them, if none has a name."""
        return self.layout.numbers if any(self.columns) else frozenset(range(len(self.columns)))

    def place(self, line: int, column: int | None = None) -> str:
        cell = "" if column is None else f", column {self.columns[column] or column + 1}"
        return f"{self.source}, {self.row_name} {line}{cell}"

    def keyword(self, *names: str) -> str:
        return keyword(self.keywords, *names)

    def stated_scale(self, columns: Sequence[int]) -> float | None:
        """The scale that the columns' units state."""
        stated = {scale: at for at in columns if (scale := scale_of_unit(self.units[at]))}
        if len(stated) > 1:
            listed = " and ".join(f"{self.columns[at]} on 0-{top:g}" for top, at in stated.items())
            raise InputError(f"{self.source} has {listed}; put them on one scale")
        return next(iter(stated), None)

    def gather(self, rows: Iterable[Row]) -> Iterator[Block]:
        """Blocks of rows that each have a cell for every column."""
        rows = iter(rows)
        while batch := list(itertools.islice(rows, _BLOCK_CELLS // len(self.columns))):
            lines, cells = zip(*batch, strict=True)
            yield Block(self, list(map(list, zip(*cells, strict=True))), lines)

    def miscounted(self, line: int, count: int) -> InputError:
        cause = "is the file cut off?" if count < len(self.columns) else "is a separator astray?"
        return InputError(
            f"{self.place(line)}: {count} values where {len(self.columns)} are expected; {cause}"
        )
