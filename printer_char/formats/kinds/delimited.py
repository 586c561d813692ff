"""CSV, TSV and lists separated by blanks, as people and spreadsheets write them."""

import csv
import functools
import itertools
from collections.abc import Iterator

from printer_char.errors import InputError
from printer_char.formats import rows
from printer_char.formats.format import Content, Format
from printer_char.formats.table import Block, Row, Table
from printer_char.formats.text import cells, grid
from printer_char.formats.text.lines import Lines
from printer_char.formats.text.writers import write_plain


def _words(table: Table, line: str) -> list[str]:
    """A # starts a comment, unless it starts a name or a color that the row needs."""
    every = cells.all_words(line)
    numbers_fit = cells.holds_numbers(table, every) and every[0] != "#"
    if len(every) == len(table.columns) and (numbers_fit or cells.is_hex_color(every[-1])):
        return every
    return cells.words(line)


def _records(table: Table, text: str, first: int, delimiter: str, lines: Lines) -> Iterator[Row]:
    own = text.split("\n")[:-1]
    if delimiter == cells.BLANKS:
        yield from enumerate((_words(table, line) for line in own), first)
        return
    # A quoted cell may run on into lines that have not been taken yet.
    feed = itertools.chain((line + "\n" for line in own), iter(lines.line, ""))
    reader = csv.reader(feed, delimiter=delimiter, skipinitialspace=True)
    while (done := reader.line_num) < len(own):
        try:
            row = next(reader)
            if reader.line_num > done + 1 and "".join(row).count(delimiter) >= len(row) - 1:
                raise csv.Error("a quotation mark is not closed")
        except csv.Error as error:
            raise InputError(f"{table.place(first + done)}: {error}") from error
        yield first + done, row


def _blocks(table: Table, lines: Lines, delimiter: str, padded_width: int) -> Iterator[Block]:
    places = range(len(table.columns))
    first = lines.number
    while text := lines.chunk():
        block = None
        if delimiter != cells.BLANKS or "#" not in text:
            block = cells.regular_block(table, text, first, delimiter, places, padded_width)
        if block:
            yield block
        else:
            records = _records(table, text, first, delimiter, lines)
            yield from table.gather(grid.fit_rows(table, records))
        first = lines.number


def _read(content: Content) -> list[Table]:
    lines = content.lines
    if not (start := grid.wait_for_start(lines)):
        return []
    titles = [lines.line() for _ in range(start.row)]
    line = lines.line() if start.has_header else lines.buffered.partition("\n")[0]
    row = cells.split_line(line)
    below = next((text for text in lines.buffered.split("\n", 3)[:3] if text.strip()), "")
    table = grid.headed_table(lines.source, titles, start, row, cells.split_line(below))
    table.blocks = _blocks(table, lines, cells.find_delimiter(line), len(row))
    return [table]


CSV = Format("csv", lambda _: True, _read, functools.partial(write_plain, rows.CSV), (".csv", ""))
TSV = Format("tsv", write=functools.partial(write_plain, rows.TSV), endings=(".tsv",))
