"""Numbers to text by looking their digits up, which is ten times as fast as formatting each.

The text of a row is a row of bytes. Cells are padded with NULs, which the caller drops.
"""

import functools
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from printer_char.arrays import Bools, Floats

Bytes: TypeAlias = NDArray[np.uint8]

_MOST_HEADS = 1 << 17


def _words(texts: list[str]) -> NDArray[Any]:
    size = 4 if max(map(len, texts)) <= 4 else 8
    return np.array(texts, dtype=f"S{size}").view(f"u{size}")


@functools.cache
def _tails(separator: str, trimmed: bool) -> NDArray[Any]:
    """The last three decimals."""
    texts = (f"{tail:03}".rstrip("0" if trimmed else "") for tail in range(1000))
    return _words([text.ljust(3, "\0") + separator for text in texts])


@functools.cache
def _heads(count: int, decimals: int, signed: bool, trimmed: bool) -> NDArray[Any]:
    """All that comes before: `count` of them, then those negated, then all those trimmed."""
    texts = [f"{head / 10 ** (decimals - 3):#.{decimals - 3}f}" for head in range(count)]
    if signed:
        texts += ["-" + text for text in texts]
    if trimmed:
        texts += [text.rstrip("0").rstrip(".") for text in texts]
    return _words(texts)


def _one_by_one(values: Floats, decimals: int, separator: str, missing: str) -> Bytes:
    texts = np.where(np.isfinite(values), np.char.mod(f"%.{decimals}f", values), missing)
    cells = texts.astype(f"S{texts.itemsize // 4 + 1}", order="C")
    cells = cells.view(np.uint8).reshape(*values.shape, -1)
    cells[..., -1] = ord(separator)
    return cells


def number_cells(
    values: Floats, decimals: int, trimmed: bool, separator: str, missing: str
) -> Bytes:
    """(rows, columns, width) bytes, with `separator` as each cell's last. Needs 3-6 decimals.

    `trimmed` drops trailing zeros, and `missing` is the text for NaN.
    """
    scaled = np.rint(values * 10**decimals)
    lowest, highest = scaled.min(), scaled.max()
    if not (lowest / 1000 > -_MOST_HEADS and highest / 1000 < _MOST_HEADS):
        return _one_by_one(values, decimals, separator, missing)
    signed = bool(lowest < 0)
    count = 1 << (int(max(highest, -lowest)) // 1000).bit_length()
    tail = (np.abs(scaled) if signed else scaled).astype(np.int32)
    head = tail // 1000
    tail -= head * 1000
    if signed:
        head += (scaled < 0) * np.int32(count)
    if trimmed:
        head += (tail == 0) * np.int32(count * (1 + signed))
    heads = _heads(count, decimals, signed, trimmed)
    cells = np.empty(values.shape, dtype=[("head", heads.dtype), ("tail", np.uint32)])
    cells["head"] = heads.take(head)
    cells["tail"] = _tails(separator, trimmed).take(tail)
    return cells.view(np.uint8).reshape(*values.shape, -1)


def text_cells(lines: str, separator: str, plain: Bools, quote_empty: bool) -> Bytes:
    """(rows, 1, width) bytes of a label a line, with `separator` as each cell's last.

    A label is quoted unless `plain`, a table of 256, is true of all its bytes.
    """
    data = np.frombuffer(lines.encode() + b"\n", dtype=np.uint8)
    is_end = data == ord("\n")
    ends = np.flatnonzero(is_end)
    lengths = np.diff(ends, prepend=-1)
    width = lengths.max() + 2
    cells = np.zeros((len(ends), width), dtype=np.uint8)
    cells[:, 1:-1][np.arange(2, width) >= width - lengths[:, None]] = data
    quoted = np.logical_or.reduceat(~(plain.take(data) | is_end), ends - lengths + 1)
    cells[:, 0] = cells[:, -2] = (quoted | (quote_empty & (lengths == 1))) * ord('"')
    cells[:, -1] = ord(separator)
    return cells[:, None]
