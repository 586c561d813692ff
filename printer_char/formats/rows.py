"""Blocks of rows as bytes, in each text format."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from printer_char.arrays import Bools, Floats
from printer_char.formats import labels
from printer_char.formats.text.digits import Bytes, number_cells, text_cells


@dataclass(frozen=True)
class Field:
    """Neighboring columns that are written alike. With no `decimals`, one column of text."""

    names: tuple[str, ...]
    decimals: int | None = None
    trimmed: bool = False  # Without trailing zeros.


def _one_of(characters: bytes) -> Bools:
    return np.isin(np.arange(256), list(characters))


@dataclass(frozen=True, eq=False)
class Syntax:
    separator: str
    missing: str  # A number that was not measured. Where it is not "", nor is an empty label.
    plain: Bools  # The bytes of a label that need no quotes.
    escape: Callable[[str], str]  # Takes a label a line.
    keyed: bool = False  # Each row is a JSON object.

    def text(self, texts: Sequence[str]) -> Bytes:
        lines = self.escape(labels.as_lines(texts))
        return text_cells(lines, self.separator, self.plain, quote_empty=bool(self.missing))


CSV = Syntax(",", "", ~_one_of(b'",;#'), labels.for_csv)
TSV = Syntax("\t", "", CSV.plain, labels.for_csv)
CGATS = Syntax("\t", '""', _one_of(b"0123456789"), labels.for_cgats)
JSON_LINES = Syntax(",", "null", _one_of(b""), labels.for_json, keyed=True)


def _with_keys(cells: Bytes, names: Sequence[str], opening: str) -> Bytes:
    keys = [json.dumps(name) + ":" for name in names]
    padded = np.array([opening + keys[0], *keys[1:]], dtype="S").view(np.uint8)
    shaped = padded.reshape(len(keys), -1)
    return np.concatenate([np.broadcast_to(shaped, (len(cells), *shaped.shape)), cells], axis=2)


def _cells(syntax: Syntax, field: Field, content: Floats | Sequence[str]) -> Bytes:
    if field.decimals is None:
        return syntax.text(list(content))
    values = np.asarray(content).reshape(len(content), len(field.names))
    return number_cells(values, field.decimals, field.trimmed, syntax.separator, syntax.missing)


def encode_rows(
    syntax: Syntax, fields: Sequence[Field], contents: Sequence[Floats | Sequence[str]]
) -> bytes:
    """The lines for at least one row. `contents` holds each field's labels or values."""
    parts: list[Bytes] = []
    for field, content in zip(fields, contents, strict=True):
        cells = _cells(syntax, field, content)
        if syntax.keyed:
            cells = _with_keys(cells, field.names, "" if parts else "{")
        parts.append(cells.reshape(len(cells), -1))
    if syntax.keyed:
        parts[-1][:, -1] = ord("}")
        parts.append(np.empty_like(parts[-1][:, :1]))
    parts[-1][:, -1] = ord("\n")
    padded: Bytes = np.concatenate(parts, axis=1).reshape(-1)
    text: bytes = padded[padded != 0].tobytes()
    return text


def header_row(syntax: Syntax, fields: Sequence[Field]) -> bytes:
    names = syntax.text([name for field in fields for name in field.names])
    return b"" if syntax.keyed else names.tobytes().replace(b"\0", b"")[:-1] + b"\n"


def cgats_head(
    identifier: str, keywords: dict[str, str], fields: Sequence[Field], rows: int
) -> bytes:
    """All up to the first row. Argyll and Little CMS want quoted values and exact counts."""
    names = [re.sub(r'[\s"#]+', "_", name) for field in fields for name in field.names]
    lines = [identifier, ""]
    for name, value in keywords.items():
        declaration = [] if name in ("ORIGINATOR", "DESCRIPTOR") else [f'KEYWORD "{name}"']
        lines += [*declaration, f'{name} "{labels.printable(value).replace(chr(34), " ")}"']
    lines += ["", f"NUMBER_OF_FIELDS {len(names)}", "BEGIN_DATA_FORMAT", "\t".join(names)]
    lines += ["END_DATA_FORMAT", "", f"NUMBER_OF_SETS {rows}", "BEGIN_DATA", ""]
    return "\n".join(lines).encode()


CGATS_END = b"END_DATA\n"
