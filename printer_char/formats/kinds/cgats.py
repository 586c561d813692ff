"""CGATS.17 and ISO 28178, as vendors write them."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from printer_char.errors import InputError
from printer_char.formats import labels, limits
from printer_char.formats.channels import Device, is_in_percent_by_name, named_inks
from printer_char.formats.fields import Kind, TableSpec
from printer_char.formats.format import HEAD_BYTES, Content, Destination, Format, TableWriter
from printer_char.formats.table import (
    Block,
    Conventions,
    Keywords,
    Row,
    Table,
    is_number,
    keyword,
)
from printer_char.formats.text import cells, grid, writers
from printer_char.formats.text.lines import Lines

# A marker stands alone on its line. With more behind it, it is a patch's name.
_ALONE = r'"?[ \t,;]*(#.*)?$'
_BEGIN = re.compile(rf'^[ \t"]*BEGIN_DATA(_FORMAT|{_ALONE})', re.MULTILINE | re.IGNORECASE)
END = re.compile(rf'^[ \t"]*END_DATA{_ALONE}', re.MULTILINE | re.IGNORECASE)
_IDENTIFIER = re.compile(r"\s*(CGATS|CTI\d|ISO ?28178|IT8|LOGO_|LGOROWLENGTH|ORIGINATOR)")
_COMMENT = re.compile(r'\s#(\s[^"\t]*)?$')
_UNQUOTED_HASH = re.compile(r"(?:^|[\s,;])#")
_PADDING = " \t\n,;"
_LINE_COST = 100  # In characters, toward the header's limit: an empty line takes time too.
_I1PROFILER = Conventions(ink_scale=100, rgb_scale=255)
_DESCRIPTORS: dict[Kind, str] = {
    "chart": "Patches to print",
    "measurements": "Measurements",
    "predictions": "Predictions of a model, not measurements",
    "separations": "Separations by a model, not measurements",
}


def has_marker(text: str) -> bool:
    return "_" in text and _BEGIN.search(text) is not None


def recognizes(content: Content) -> bool:
    """By a marker, for which a pipe is awaited until its text shows itself a plain table."""
    lines = content.lines
    while not has_marker(lines.buffered):
        head = lines.buffered.split("\n", grid.MOST_TITLE_ROWS)[:-1]
        if len(head) >= grid.MOST_TITLE_ROWS or len(lines.buffered) > HEAD_BYTES:
            return False
        is_announced = _IDENTIFIER.match(lines.buffered)
        if not is_announced and grid.find_start(map(cells.split_line, head), ended=False):
            return False
        if not lines.fill():
            return False
    return True


def _keyword(line: str) -> tuple[str, str]:
    # A spreadsheet pads a line with separators, and wraps it in quotes if it holds any.
    line = line.strip(_PADDING)
    if re.fullmatch(r'"(?:[^"]|"")*"', line):
        line = cells.unquote(line)
    name, value, *_ = *re.split(r"[\s,;]+", line, maxsplit=1), ""
    return cells.unquote(name).upper(), " ".join(cells.words(value)).strip('"')


def _field_names(text: str, delimiter: str) -> list[str]:
    names = cells.words(text.replace(delimiter, " "))
    return [word for name in names for word in (name.split() if name.count("_") > 2 else [name])]


@dataclass
class Header:
    """All that stands before a table's rows."""

    keywords: Keywords = field(default_factory=list)
    fields: list[str] = field(default_factory=list)
    delimiter: str = "\t"


def read_header(lines: Iterable[tuple[int, str]], source: str) -> Header | None:
    """Takes numbered lines up to BEGIN_DATA. None if no further table starts."""
    header = Header()
    in_format = False
    size = number = 0
    for number, line in lines:
        size += len(line) + _LINE_COST
        limits.check(size, limits.HEADER_CHARACTERS, "characters before BEGIN_DATA", source)
        name, value = _keyword(line)
        if name == "BEGIN_DATA" and header.fields:
            return header
        if name == "BEGIN_DATA":
            raise InputError(
                f"{source}, line {number}: no BEGIN_DATA_FORMAT block names the "
                "columns; export the readings as CGATS, with their device values"
            )
        if in_format or name == "BEGIN_DATA_FORMAT":
            text, ended, _ = (line if in_format else value).partition("END_DATA_FORMAT")
            in_format = not ended and name != "END_DATA_FORMAT"
            if name != "END_DATA_FORMAT" and not name.startswith("#"):
                header.delimiter = next((mark for mark in ";," if mark in text), header.delimiter)
                header.fields += _field_names(text, header.delimiter)
        elif name and not name.startswith("#"):
            header.keywords.append((name, value))
    if header.fields or in_format:
        raise InputError(f"{source}, line {number}: the file ends before its data")
    return None


class Records:
    """Makes records of a table's lines, which one may span, and counts them."""

    def __init__(self, table: Table, delimiter: str) -> None:
        self.table = table
        self._delimiter = delimiter
        self._width = len(table.columns)
        self._open: list[str] = []
        self._line = self._first_count = 0
        self._commented_out: list[int] = []

    def _split(self, number: int, line: str) -> list[str]:
        """Blanks separate cells, unless only the delimiter gives the right number of them."""
        words = cells.words(line)
        if len(words) < self._width == len(every := cells.all_words(line)):
            words = every if cells.holds_numbers(self.table, every) else words
        if self._delimiter not in line:
            return words
        row = cells.split_line(_COMMENT.sub("", line))
        filled = cells.filled(row)
        reached = len(cells.without_padding(row))
        if reached == self._width:
            return row[: self._width]
        if len(filled) == self._width:
            if cells.holds_numbers(self.table, row):  # Doubled tabs, or an empty and a stray cell?
                raise self.table.miscounted(number, reached)
            return filled
        if self._delimiter == "\t" and len(words) == self._width:
            return words
        if filled and reached <= self._width <= len(row):
            return row[: self._width]
        return words if self._delimiter == "\t" else filled

    def is_comment(self, number: int, first_cell: str, row: list[str]) -> bool:
        """A # before a name is part of it. Before an ID it is a comment, if the count agrees."""
        if not cells.starts_comment(first_cell):
            return False
        is_patch = cells.holds_numbers(self.table, row) and first_cell != "#"
        if is_patch and self.table.layout.labels.get("SAMPLE_NAME") == 0:
            return False
        self._commented_out += [number] * is_patch
        return True

    def read(self, text: str, first: int) -> Iterator[Row]:
        for number, line in enumerate(text.split("\n"), first):
            row = self._split(number, line)
            if not row or self.is_comment(number, row[0] if line.lstrip()[0] == "#" else "", row):
                continue
            if not self._open:
                self._line = number
                self._first_count = len(row)
            self._open += row
            if len(self._open) > self._width:
                raise self.table.miscounted(self._line, self._first_count)
            if len(self._open) == self._width:
                yield self._line, self._open
                self._open = []

    def at_once(self, text: str, first: int) -> Block | None:
        """The lines as a block, if they are all laid out like the first."""
        if self._open or not text or ("#" in text and _UNQUOTED_HASH.search(text)):
            return None
        line = text.partition("\n")[0]
        row = cells.split_line(line)
        places = [place for place, cell in enumerate(row) if cell.strip()]
        if len(places) != self._width or cells.holds_numbers(self.table, row):
            places = list(range(self._width))
        delimiter = cells.find_delimiter(line)
        if len(row) < self._width or delimiter not in (self._delimiter, cells.BLANKS):
            return None
        return cells.regular_block(self.table, text, first, delimiter, places, len(row))

    def counted(self, blocks: Iterable[Block]) -> Iterator[Block]:
        table = self.table
        rows = 0
        for block in blocks:
            rows += len(block)
            yield block
        if self._open:
            raise table.miscounted(self._line, self._first_count)
        left_out = self._commented_out
        if left_out and table.keyword("NUMBER_OF_SETS") != str(rows):
            raise InputError(
                f"{table.place(left_out[0])}: is this a comment, or a patch whose ID starts with "
                f"#? Put the ID in quotation marks, or set NUMBER_OF_SETS to {rows}"
            )
        for name, count in (("NUMBER_OF_FIELDS", self._width), ("NUMBER_OF_SETS", rows)):
            stated = table.keyword(name)
            if is_number(stated) and stated != str(count):
                table.warnings.append(
                    f"{table.source}: {name} says {stated}, but there are {count}"
                )


def cut_off(table: Table, line: int) -> InputError:
    return InputError(f"{table.place(line)}: the file is cut off, with no END_DATA")


def _blocks(records: Records, lines: Lines) -> Iterator[Block]:
    end = None
    while not end:
        first = lines.number
        if not (text := lines.chunk()):
            raise cut_off(records.table, first - 1)
        if end := END.search(text) if "_" in text else None:
            lines.put_back(text[end.start() :])
            text = text[: end.start()]
        block = records.at_once(text, first)
        yield from [block] if block else records.table.gather(records.read(text, first))


def every_table(
    source: str, lines: Iterator[tuple[int, str]], blocks: Callable[[Records], Iterator[Block]]
) -> Iterator[Table]:
    """`lines` gives the headers and `blocks` the rows, from one place. Read each table in turn."""
    while header := read_header(lines, source):
        table = Table(source, tuple(header.fields), header.keywords, unescape=labels.from_cgats)
        if "i1Profiler" in keyword(header.keywords, "ORIGINATOR"):
            table.conventions = _I1PROFILER
        records = Records(table, header.delimiter)
        table.blocks = records.counted(blocks(records))
        yield table


def text_tables(lines: Lines) -> Iterator[Table]:
    numbered = ((lines.number - 1, line) for line in iter(lines.line, ""))
    return every_table(lines.source, numbered, lambda records: _blocks(records, lines))


def alike(tables: Iterator[Table]) -> Iterator[Table]:
    """The first table, and those with its columns that follow, which inherit its keywords."""
    if not (first := next(tables, None)):
        return
    yield first
    for number, table in enumerate(tables, 2):
        if table.columns != first.columns:
            first.warnings.append(
                f"{first.source}: table {number} is a table of other columns, and was not read"
            )
            return
        own = {"NUMBER_OF_SETS", *dict(table.keywords)}
        table.keywords += [(name, value) for name, value in first.keywords if name not in own]
        table.conventions = first.conventions
        yield table


def ink_keywords(device: Device) -> dict[str, str]:
    numbered = enumerate(named_inks(device), 1)
    return {f"LGOMCCHANNEL{at:02}": f"InkName = '{ink}'" for at, ink in numbered if ink}


def keywords_for(spec: TableSpec) -> dict[str, str]:
    """What every kind of CGATS that we write declares."""
    limit = spec.device.ink_limit
    stated = {
        "ORIGINATOR": "printer-char",
        "DESCRIPTOR": _DESCRIPTORS[spec.kind],
        "INSTRUMENTATION": spec.instrument,
        "TOTAL_INK_LIMIT": f"{limit:.1f}" if limit else None,
        **(ink_keywords(spec.device) if spec.device.inks else {}),
        "MEASUREMENT_CONDITION": spec.condition,
        "DEVCALSTD": spec.calibration,
        "ILLUMINATION_NAME": spec.viewing.illuminant if spec.fields else None,
        "OBSERVER_ANGLE": str(spec.viewing.observer) if spec.fields else None,
    }
    return {name: value for name, value in stated.items() if value}


def _write(spec: TableSpec, output: Destination) -> AbstractContextManager[TableWriter]:
    """i1Profiler takes RGB on 0-255 and inks in percent, and knows no keyword for another scale."""
    device = spec.device
    scale = 255 if device.additive else 100 if is_in_percent_by_name(device) else device.scale
    columns = [
        *writers.label_columns(spec, needs_id=True),
        writers.tonal_columns(device.channels, scale, trimmed=False),
        *writers.value_columns(spec),
    ]
    keywords = keywords_for(spec) | {"DEVICE_SCALE": f"{scale:g}"}
    return writers.write_counted(output, "CGATS.17", keywords, columns)


def _read(content: Content) -> Iterator[Table]:
    return alike(text_tables(content.lines))


CGATS = Format("cgats", recognizes, _read, _write, (".txt", ".cgats"))
