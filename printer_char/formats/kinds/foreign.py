"""Files that users take for tables, and what to do with each."""

from typing import NoReturn

from printer_char.errors import InputError
from printer_char.formats.format import Content, Format

_BY_SIGNATURE = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Excel workbook; save it as .xlsx or CSV",
    b"\x1f\x8b": "compressed with gzip; unpack it first",
    b"%PDF": "a PDF, not a table",
}


def _refuse(content: Content) -> NoReturn:
    kind = next(kind for start, kind in _BY_SIGNATURE.items() if content.head.startswith(start))
    raise InputError(f"{content.source} is {kind}")


FOREIGN = Format("foreign", lambda content: content.head.startswith(tuple(_BY_SIGNATURE)), _refuse)
