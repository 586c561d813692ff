"""Splitting lines into cells: one at a time whatever they hold, or many regular ones at once."""

import csv
import re
from collections.abc import Sequence

import numpy as np

from printer_char.formats.table import Block, Column, Table, is_number, parse_numbers

_LONG_LIST = 50_000  # Characters at once. A few lines do not repay loading another parser.
BLANKS = " "
_WORD = re.compile(r'"[^"\n]*(?:""[^"\n]*)*"(?!\S)|\S+')
_QUOTED = re.compile(r'"(.*)"')
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A")
_HEX_COLOR = re.compile(r"#?[0-9a-fA-F]{6}|#[0-9a-fA-F]{3}")


def is_hex_color(cell: str) -> bool:
    return _HEX_COLOR.fullmatch(cell.strip()) is not None


def starts_comment(word: str) -> bool:
    """A spreadsheet's error, such as #DIV/0!, stands where a value should be."""
    return word.startswith("#") and not _SPREADSHEET_ERROR.fullmatch(word)


def unquote(word: str) -> str:
    return match[1].replace('""', '"') if (match := _QUOTED.fullmatch(word)) else word


def all_words(line: str) -> list[str]:
    return list(map(unquote, _WORD.findall(line)))


def words(line: str) -> list[str]:
    """The cells of a line that is separated by blanks, up to any comment."""
    found = _WORD.findall(line)
    end = next((index for index, word in enumerate(found) if starts_comment(word)), None)
    return list(map(unquote, found[:end]))


def holds_numbers(table: Table, row: Sequence[str]) -> bool:
    """Whether the row reaches the last column, and has a number wherever one belongs."""
    required = table.number_columns - {*table.layout.alpha}
    return len(row) >= len(table.columns) and all(is_number(row[at]) for at in required)


def find_delimiter(line: str) -> str:
    bare = re.sub(r'"[^"]*"', "x", line).strip(" \n")
    for delimiter in "\t;|":
        if delimiter in bare:
            return delimiter
    decimal_commas = re.search(r"\d +[\d+-]", bare) and all(map(is_number, bare.split()))
    return "," if "," in bare and not decimal_commas else BLANKS


def split_line(line: str) -> list[str]:
    """The cells of one line, by its own delimiter."""
    delimiter = find_delimiter(line)
    if delimiter == BLANKS:
        every = all_words(line)
        is_color = len(every) in (1, 2) and is_hex_color(every[-1]) and every[0] != "#"
        return every if is_color else words(line)
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return [line]


def filled(row: Sequence[str]) -> list[str]:
    return [cell for cell in row if cell.strip()]


def without_padding(row: list[str]) -> list[str]:
    end = max((index + 1 for index, cell in enumerate(row) if cell.strip()), default=0)
    return row[:end]


def _load(lines: list[str], delimiter: str, is_parsed: Sequence[bool]) -> list[Column] | None:
    kinds = np.dtype([("", float if parsed else object) for parsed in is_parsed])
    separator = None if delimiter == BLANKS else delimiter
    try:
        rows = np.loadtxt(lines, kinds, comments=None, delimiter=separator, quotechar='"', ndmin=1)
    except ValueError:
        return None
    columns = [rows[name] for name in kinds.names or ()]
    finite = all(np.isfinite(column).all() for column in columns if column.dtype == float)
    regular = finite and len(rows) == len(lines)
    return [c.tolist() if c.dtype == object else c for c in columns] if regular else None


def _load_numbers(text: str, delimiter: str, width: int) -> list[Column] | None:
    """Five times as fast as `_load`, and other threads run meanwhile; but only for plain rows."""
    import pyarrow
    from pyarrow import csv as arrow

    names = list(map(str, range(width)))
    if delimiter == BLANKS:
        delimiter = "\t" if "\t" in text else " "
    try:
        rows = arrow.read_csv(
            pyarrow.py_buffer(text.encode()),
            arrow.ReadOptions(use_threads=False, column_names=names),
            arrow.ParseOptions(delimiter=delimiter, quote_char=False, ignore_empty_lines=False),
            arrow.ConvertOptions(column_types=dict.fromkeys(names, "float64"), null_values=[]),
        )
    except pyarrow.ArrowInvalid:
        return None
    columns: list[Column] = [column.to_numpy() for column in rows.columns]
    return columns if all(np.isfinite(column).all() for column in columns) else None


def regular_block(
    table: Table, text: str, first: int, delimiter: str, places: Sequence[int], width: int
) -> Block | None:
    """Lines of `width` cells, with the table's columns at `places`. None if any line is otherwise.

    This is only a short cut, several times as fast: see benchmarks/parsing.py.
    """
    numeric = {places[column] for column in table.number_columns}
    blank_before_quote = (
        delimiter != BLANKS and ' "' in text and re.search(rf'(?m)(^|[{delimiter}]) +"', text)
    )
    if not numeric or not text.strip() or blank_before_quote:
        return None
    is_long_list = len(numeric) == width and len(text) > _LONG_LIST
    if is_long_list and (found := _load_numbers(text, delimiter, width)):
        return Block(table, [found[at] for at in places], range(first, first + len(found[0])))
    lines = text.split("\n")[:-1]
    found = _load(lines, delimiter, [place in numeric for place in range(width)])
    if found is None:  # The numbers may have decimal commas or percent signs.
        found = _load(lines, delimiter, [False] * width)
        if found is None or np.isnan(parse_numbers(list(found[min(numeric)]))).any():
            return None
    if any(any(found[place]) for place in set(range(width)) - set(places)):
        return None
    return Block(table, [found[place] for place in places], range(first, first + len(lines)))
