"""Excel workbooks. A sheet holds a plain table, or CGATS that was opened in Excel."""

import io
import itertools
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from printer_char.errors import InputError
from printer_char.formats import limits
from printer_char.formats.format import Content, Format
from printer_char.formats.kinds import argyll, cgats
from printer_char.formats.labels import printable
from printer_char.formats.table import Block, Row, Table
from printer_char.formats.text import cells, grid

_EXCEL_ROWS = 1 << 20
_BATCH_ROWS = 300
# What a number format shows as it is: "text", \x, the width of x in _x, a fill *x, and [$x].
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]')


@contextmanager
def _faults(source: str) -> Iterator[None]:
    """openpyxl lets through whatever its zip, XML and number parsers raise."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        reason = printable(str(error))[:100] or type(error).__name__
        raise InputError(f"{source} is not an .xlsx workbook that can be read: {reason}") from error


def _text(cell: Any) -> str:
    """A number as it is shown: only a percent sign that is no literal multiplies it by 100."""
    value = cell.value
    if isinstance(value, int | float) and "%" in (shape := cell.number_format):
        if "%" in _LITERAL.sub("", shape):
            return f"{value * 100:.12g}%"
        return str(value) if "_%" in shape else f"{value}%"
    return "" if value is None else printable(str(value))


def _rows(sheet: Any, source: str) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some writers state too few rows.
    numbered = enumerate(sheet.iter_rows(), 1)
    while True:
        with _faults(source):
            some = itertools.islice(numbered, _BATCH_ROWS)
            batch = [(number, list(map(_text, row))) for number, row in some]
        if not batch:
            return
        limits.check(batch[-1][0], _EXCEL_ROWS, "rows", source)
        yield from batch


def _under_columns(table: Table, rows: Iterable[Row]) -> Iterator[Row]:
    """A cell stays in its column, so one that is beside the table is only a note."""
    width = len(table.columns)
    return ((number, (row + [""] * width)[:width]) for number, row in rows)


def _plain_table(source: str, head: list[Row], rest: Iterator[Row]) -> list[Table]:
    rows = [row for _, row in head]
    if not (start := grid.find_start(rows, ended=True)):
        return []
    titles = (" ".join(row) for row in rows[: start.row])
    below = next(filter(cells.filled, rows[start.row + 1 :]), [])
    table = grid.headed_table(source, titles, start, rows[start.row], below)
    table.row_name = "row"
    body = itertools.chain(head[start.row + start.has_header :], rest)
    table.blocks = table.gather(grid.fit_rows(table, _under_columns(table, body)))
    return [table]


def _closed_up(table: Table, body: list[Row]) -> Iterable[Row]:
    """Without the empty columns that doubled tabs became."""
    used = sorted({place for _, row in body for place, cell in enumerate(row) if cell.strip()})
    if len(used) != len(table.columns) or table.number_columns - {*table.layout.alpha} <= {*used}:
        return body
    return ((number, [row[at] for at in used if at < len(row)]) for number, row in body)


def _cgats_blocks(records: cgats.Records, rows: Iterator[Row]) -> Iterator[Block]:
    table = records.table
    table.row_name = "row"
    body: list[Row] = []
    for number, row in rows:
        filled = cells.filled(row)
        if len(filled) == 1 and cgats.END.match(filled[0]):
            break
        if len(filled) == 1:  # Excel leaves a line without tabs in one cell.
            body += records.read(filled[0], number)
        elif filled and not records.is_comment(number, filled[0], row):
            body.append((number, row))
        limits.check(len(body), limits.PATCHES, "patches", table.source)
    else:
        raise cgats.cut_off(table, body[-1][0] if body else 1)
    yield from table.gather(_under_columns(table, _closed_up(table, body)))


def _sheet_tables(sheet: Any, source: str) -> Iterable[Table]:
    rest = _rows(sheet, source)
    head = list(itertools.islice(rest, grid.MOST_TITLE_ROWS))
    if not any(cgats.has_marker("\t".join(row)) for _, row in head):
        return _plain_table(source, head, rest)
    rows = itertools.chain(head, rest)
    header_lines = ((number, "\t".join(row)) for number, row in rows)
    tables = cgats.every_table(source, header_lines, lambda records: _cgats_blocks(records, rows))
    return argyll.chart_among(tables)


def _visible_sheets(data: bytes, source: str) -> list[Any]:
    import zipfile

    import openpyxl

    with _faults(source):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        limits.check(size, limits.FILE_BYTES, "bytes once unpacked", source)
        book = openpyxl.load_workbook(
            io.BytesIO(data), read_only=True, data_only=True, keep_links=False
        )
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    limits.check(len(sheets), limits.TABLES, "sheets", source)
    return sheets


def _read(content: Content) -> Iterator[Table]:
    """The sheets with known columns. Others hold notes or plots."""
    source = content.source
    sheets = _visible_sheets(content.whole(), source)
    unknown = []
    any_known = False
    for sheet in sheets:
        name = f"{source}, sheet {sheet.title}" if len(sheets) > 1 else source
        for table in _sheet_tables(sheet, name):
            if not table.layout.known:
                unknown.append(table)
                break
            any_known = True
            yield table
    yield from () if any_known else unknown[:1]


WORKBOOK = Format("xlsx", lambda content: content.head.startswith(b"PK\x03\x04"), _read)
