"""JSON Lines: an object a row, with the first one's keys as the columns, or an array a row."""

import functools
import json
import operator
import re
from collections.abc import Iterator
from typing import Any

from printer_char.errors import InputError
from printer_char.formats import rows
from printer_char.formats.format import Content, Format
from printer_char.formats.table import Block, Row, Table, shown
from printer_char.formats.text.lines import Lines
from printer_char.formats.text.writers import write_plain

_START = re.compile(r'\s*(\{\s*"|\[\s*-?\d[\d\s,.eE+-]*\])')
# Numbers stay text, as in every other format: an ID may be 1E2.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)


def _record(line: str, place: str) -> dict[str, Any] | list[Any]:
    try:
        record = _DECODER.decode(line)
    except (ValueError, RecursionError):
        record = None
    if not record or not isinstance(record, dict | list):
        raise InputError(f"{place}: {shown(line.strip())} is not one JSON object or array")
    return record


def _rows(table: Table, keys: list[Any], text: str, first: int) -> Iterator[Row]:
    for number, line in enumerate(text.split("\n"), first):
        if line.strip():
            record = _record(line, table.place(number))
            if isinstance(record, list):
                record = dict(enumerate(record))  # type: ignore[arg-type]
            if extra := record.keys() - keys:
                raise InputError(f"{table.place(number)}: the first row has no {extra.pop()!r}")
            yield number, ["" if record.get(key) is None else str(record[key]) for key in keys]


def _regular(keys: list[Any], text: str, count: int) -> list[list[str]] | None:
    """The columns, if every line has just these keys, with text or a number for each."""
    try:
        records = _DECODER.decode("[" + text[:-1].replace("\n", ",") + "]")
        columns = [list(map(operator.itemgetter(key), records)) for key in keys]
        for column in columns:
            "".join(column)
        same = set(map(len, records)) == {len(keys)} and str not in set(map(type, records))
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    return columns if same and len(records) == count else None


def _blocks(table: Table, keys: list[Any], lines: Lines) -> Iterator[Block]:
    first = lines.number
    while text := lines.chunk():
        if columns := _regular(keys, text, lines.number - first):
            yield Block(table, columns, range(first, lines.number))
        else:
            yield from table.gather(_rows(table, keys, text, first))
        first = lines.number


def _read(content: Content) -> list[Table]:
    lines = content.lines
    record = _record(lines.first_filled(), lines.source)
    keys: list[Any] = list(record if isinstance(record, dict) else range(len(record)))
    table = Table(
        lines.source, tuple(key if isinstance(key, str) else "" for key in keys), unescape=str
    )
    table.blocks = _blocks(table, keys, lines)
    return [table]


JSON_LINES = Format(
    "jsonl",
    lambda content: bool(_START.match(content.lines.first_filled())),
    _read,
    functools.partial(write_plain, rows.JSON_LINES),
    (".jsonl", ".ndjson"),
)
