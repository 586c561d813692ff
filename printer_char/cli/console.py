"""What commands say: data on standard output, everything else on standard error."""

import dataclasses
import json
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from printer_char.cli.spelling import with_options
from printer_char.formats.labels import printable


def note(message: str) -> None:
    """A message for the user. Text from their files cannot steer the terminal."""
    print(*map(printable, with_options(message).split("\n")), sep="\n", file=sys.stderr, flush=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        note(f"warning: {warning}")


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    return value.tolist()


def print_json(value: Any) -> None:
    """Dataclasses and NumPy values may be anywhere inside `value`."""
    print(json.dumps(value, indent=2, default=_plain, allow_nan=False))


def print_facts(facts: Iterable[tuple[str, str]], say: Callable[[str], None] = print) -> None:
    """Labels and their values, in two columns. `say=note` puts them on standard error."""
    rows = list(facts)
    width = max(len(label) for label, _ in rows)
    for label, value in rows:
        say(printable(f"{label:<{width}}  {value}".rstrip()))


def print_table(rows: Sequence[Mapping[str, str]]) -> None:
    """Rows under their keys, each on one line however wide, so that they can be piped."""
    lines = [list(rows[0]), *(list(row.values()) for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for cells in lines:
        print(printable("  ".join(map(str.ljust, cells, widths)).rstrip()))
