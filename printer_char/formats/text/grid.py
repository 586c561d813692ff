"""Finding a table among rows of cells, as people lay one out in a spreadsheet or a text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from printer_char.formats.columns import count_named
from printer_char.formats.table import Keywords, Row, Table, is_number, scale_of_unit
from printer_char.formats.text import cells
from printer_char.formats.text.lines import Lines

MOST_TITLE_ROWS = 300
_MOST_TITLE_CHARACTERS = 1 << 20
_LONGEST_TITLE = 200
_OTHER_UNIT = re.compile(r"^nm$|\bD\d\d\b|°")  # Lab's may be its illuminant and observer.
_STATEMENTS = r"([A-Za-z_ ]+?) *[:=] *(.+)", r"([A-Za-z_ ]+?) +([A-Z]*\d.*|[A-Z]+$)"


@dataclass(frozen=True)
class Start:
    """Where a table starts: at its header, or at its first row if it has none."""

    row: int
    has_header: bool


def _is_color_code(row: list[str]) -> bool:
    """A hex code alone, or one of six digits after its name. Digits alone are a number."""
    *name, code = [cell.strip() for cell in cells.without_padding(row)] or [""]
    is_plain = not name or (len(name) == 1 and len(code) >= len("RRGGBB"))
    return is_plain and cells.is_hex_color(code) and not code.isdigit()


def _unnamed_start(index: int, filled: list[str], above: tuple[int, list[str]]) -> Start:
    """A row as wide just above has unknown names, or is data that went wrong."""
    above_index, above_cells = above
    if len(above_cells) != len(filled):
        return Start(index, has_header=False)
    return Start(above_index, has_header=not any(map(is_number, above_cells)))


def find_start(rows: Iterable[list[str]], ended: bool) -> Start | None:
    """Look past titles for the header. None if more rows are needed to tell, or no table starts.

    The header is the row above the data that names the most columns, as a title may name some.
    """
    start: Start | None = None
    first_color: Start | None = None  # It may be a job's number, so other rows overrule it.
    most_named = 0
    above: tuple[int, list[str]] = (0, [])
    for index, row in enumerate(rows):
        filled = cells.filled(row)
        if (named := count_named(filled)) and named >= most_named:
            start = Start(index, has_header=True)
            most_named = named
        if _is_color_code(row):
            if 0 < most_named <= len(filled):
                return start
            first_color = first_color or _unnamed_start(index, filled, above)
            continue
        if named or not filled or cells.starts_comment(filled[0]):
            continue
        numbers = sum(map(is_number, filled))
        if not start and (numbers > 1 or numbers == len(filled)):
            start = _unnamed_start(index, filled, above)
        if 2 * numbers > most_named > 0 or numbers == len(filled) > 1:
            return start
        above = index, filled
    return (start or first_color) if ended or not most_named else None


def wait_for_start(lines: Lines) -> Start | None:
    """Read no further than it takes to tell, so that a line in a pipe is answered at once."""
    ended = False
    while True:
        rows = lines.buffered.split("\n", MOST_TITLE_ROWS)[:-1]
        ended |= len(rows) >= MOST_TITLE_ROWS or len(lines.buffered) > _MOST_TITLE_CHARACTERS
        if (start := find_start(map(cells.split_line, rows), ended)) or ended:
            return start
        ended = not lines.fill()


def _title_keywords(titles: Iterable[str]) -> Keywords:
    """Rows above the header may declare something, such as `Measurement condition: M1`."""
    keywords = []
    for title in titles:
        text = " ".join(re.split(r'[\s,;|"#]+', title[:_LONGEST_TITLE])).strip()
        keywords.append(("TITLE", text))
        if stated := next(filter(None, (re.match(form, text) for form in _STATEMENTS)), None):
            keywords.append((stated[1].strip().upper().replace(" ", "_"), stated[2]))
    return keywords


def _is_units(row: Sequence[str]) -> bool:
    """Dashes after a name are no units: they stand for readings that are missing."""
    units = [cell.strip("()[] ") for cell in cells.filled(row)]
    known = sum(bool(_OTHER_UNIT.search(unit) or scale_of_unit(unit)) for unit in units)
    dashes = units.count("-") + units.count("")
    is_unnamed = not row or row[0].strip("()[] -") == ""
    mostly = 2 * (known + dashes) >= len(units)
    return mostly and (known > 0 or is_unnamed) and not any(map(is_number, units))


def headed_table(
    source: str, titles: Iterable[str], start: Start, row: list[str], below: list[str]
) -> Table:
    """The table that starts with `row`, as yet without its blocks. `below` may give its units."""
    names = [name.lstrip("# ") if start.has_header else "" for name in cells.without_padding(row)]
    if not start.has_header and _is_color_code(row):
        names = ["SAMPLE_NAME", "HEX"][-len(names) :]
    units = tuple(below) if start.has_header and _is_units(below) else ()
    return Table(source, tuple(names), _title_keywords(titles), units=units)


def _is_comment(table: Table, row: list[str]) -> bool:
    """A name may start with # too, so a comment is a row that lacks the table's values."""
    first = row[0].strip()
    if not cells.starts_comment(first):
        return False
    if 0 in table.layout.hex:
        return first.partition(" ")[0] == "#"
    if 0 in table.number_columns:
        return first.startswith("# ") or not any(map(is_number, row[1:]))
    numbers = sum(is_number(cell) for at, cell in enumerate(row) if at in table.number_columns)
    has_color = any(cells.is_hex_color(row[at]) for at in table.layout.hex if at < len(row))
    return not (has_color or 2 * numbers >= len(table.number_columns) > 0)


def fit_rows(table: Table, rows: Iterable[Row]) -> Iterator[Row]:
    """Drop empty rows, comments, units and repeated headers, and refuse rows of another width."""
    width = len(table.columns)
    for line, row in rows:
        if not cells.filled(row) or tuple(map(str.strip, row[:width])) == table.columns:
            continue
        if _is_comment(table, row) or _repeats_units(table, row):
            continue
        if len(row) < width or cells.filled(row[width:]):
            raise table.miscounted(line, len(cells.without_padding(row)))
        yield line, row[:width]


def _repeats_units(table: Table, row: list[str]) -> bool:
    units = zip((cell.strip("()[] ") for cell in row), table.units, strict=False)
    return all(cell in ("", unit) for cell, unit in units)
